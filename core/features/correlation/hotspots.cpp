#include "core/base/ranges.h"
#include "core/features/correlation/steps.h"
#include "core/stats/counts.h"

#include <map>
#include <set>

namespace faultline::correlation {
namespace {

/// The failures of some nodes, and their exposure, which is in proportion to the failures expected.
struct FailureCount {
    std::size_t failures = 0;
    double exposure = 0;

    /// The probability that at least this many of the failures of `whole` fall on these nodes.
    double chanceWithin(const FailureCount& whole) const {
        return exposure > 0 && whole.exposure > 0
                   ? stats::binomialTail(failures, std::max(failures, whole.failures),
                                         exposure / whole.exposure)
                   : 1;
    }
    double expectedWithin(const FailureCount& whole) const {
        return whole.exposure > 0 ? static_cast<double>(whole.failures) * exposure / whole.exposure : 0;
    }
};

class HotspotFinder {
public:
    explicit HotspotFinder(const Correlation& correlation)
        : reliability_(correlation.reliability.get()), topology_(&correlation.snapshot().topology()),
          eventIdsOfNode_(correlation.snapshot().nodeCount()), levels_(topology_->levels().size()) {
        // One power cut is one event: counting its 18 nodes would make every rack it hit a hotspot.
        const auto eventIds = eventIdsOf(correlation);
        for (std::size_t at = 0; at < eventIds.size(); ++at) {
            eventIdsOfNode_[indexOf(reliability_->outage(reliability_->failures[at]).node)].push_back(
                eventIds[at]);
        }
        for (const auto& repeater : reliability_->repeaters) {
            if (repeater.q < reliability_->offenderLevel) {
                offenders_[repeater.node] = &repeater;
            }
        }
        testGroups();
    }

    std::vector<Hotspot> run() {
        for (const auto& [group, test] : hot_) {
            explain(group);
        }
        std::vector<Hotspot> hotspots;
        for (const auto& [group, test] : hot_) {
            if (!explained_.contains(group)) {
                hotspots.push_back(
                    {group, test.load.failures, test.load.expectedWithin(levelOf(group)), test.q});
                std::ranges::for_each(topology_->group(group).nodes,
                                      [&](NodeId node) { hotNodes_.erase(node); });
            }
        }
        for (const auto node : hotNodes_) {
            const auto& offender = *offenders_.at(node);
            hotspots.push_back({node, offender.failures, offender.expected, offender.q});
        }
        std::ranges::stable_sort(hotspots, {}, &Hotspot::q);
        return hotspots;
    }

private:
    struct Test {
        FailureCount load;
        double p = 1;
        double q = 1;
    };
    /// Stricter than the level for hotspots, since these follow-up tests reuse the same failures.
    static constexpr double retestLevel = 0.01;

    const FailureCount& levelOf(GroupId group) const { return levels_[topology_->group(group).level]; }

    FailureCount loadOf(std::span<const NodeId> nodes) const {
        FailureCount load;
        std::vector<std::uint32_t> eventIds;
        for (const auto node : nodes) {
            load.exposure += reliability_->exposure[indexOf(node)];
            append(eventIds, eventIdsOfNode_[indexOf(node)]);
        }
        load.failures = distinctCount(std::move(eventIds));
        return load;
    }

    void testGroups() {
        std::vector<FailureCount> loads;
        for (const auto& group : topology_->groups()) {
            const auto& load = loads.emplace_back(loadOf(group.nodes));
            levels_[group.level].failures += load.failures;
            levels_[group.level].exposure += load.exposure;
        }
        std::vector<GroupId> tested;
        std::vector<double> p;
        for (std::size_t at = 0; at < loads.size(); ++at) {
            if (const auto& level = levelOf(idAt<GroupId>(at));
                loads[at].exposure > 0 && loads[at].exposure < level.exposure) {
                tested.push_back(idAt<GroupId>(at));
                p.push_back(loads[at].failures > 1 ? loads[at].chanceWithin(level) : 1);
            }
        }
        const auto q = stats::falseDiscoveryRates(p, p.size());
        for (std::size_t at = 0; at < q.size(); ++at) {
            if (q[at] < reliability_->offenderLevel) {
                hot_[tested[at]] = {loads[indexOf(tested[at])], p[at], q[at]};
            }
        }
    }

    /// The smaller hot groups that overlap this one, with the nodes that they have in it. Levels need not
    /// nest.
    std::map<GroupId, std::vector<NodeId>> hotPartsOf(const Group& whole) const {
        std::map<GroupId, std::vector<NodeId>> parts;
        for (const auto node : whole.nodes) {
            for (std::size_t level = 0; level < levels_.size(); ++level) {
                const auto part = topology_->groupOf(node, level);
                if (part && hot_.contains(*part) &&
                    topology_->group(*part).nodes.size() < whole.nodes.size()) {
                    parts[*part].push_back(node);
                }
            }
        }
        return parts;
    }

    /// Chooses between a hot group and its hot parts. If one chassis alone makes a rack hot, the chassis is
    /// the hotspot. If a rack is evenly hot, the rack is, and its chassis are not.
    void explain(GroupId id) {
        const auto& group = topology_->group(id);
        const auto& test = hot_.at(id);
        const auto standsOut = [&](std::span<const NodeId> part) {
            return loadOf(part).chanceWithin(test.load) * static_cast<double>(group.nodes.size()) <
                   retestLevel * static_cast<double>(part.size());
        };
        std::set<NodeId> hotInThemselves;
        std::vector<GroupId> ordinaryParts;
        for (const auto& [part, nodes] : hotPartsOf(group)) {
            if (hot_.at(part).p < test.p || standsOut(nodes)) {
                hotInThemselves.insert(nodes.begin(), nodes.end());
            } else if (nodes.size() == topology_->group(part).nodes.size()) {
                ordinaryParts.push_back(part);
            }
        }
        std::vector<NodeId> hotNodes;
        std::vector<NodeId> rest;
        for (const auto node : group.nodes) {
            if (!hotInThemselves.contains(node)) {
                (offenders_.contains(node) && standsOut({&node, 1}) ? hotNodes : rest).push_back(node);
            }
        }
        const auto left = loadOf(rest);
        const FailureCount level{levelOf(id).failures - (test.load.failures - left.failures),
                                 levelOf(id).exposure - (test.load.exposure - left.exposure)};
        if (rest.size() == group.nodes.size() || left.chanceWithin(level) < retestLevel / 10) {
            explained_.insert(ordinaryParts.begin(), ordinaryParts.end());
        } else {
            explained_.insert(id);
            hotNodes_.insert(hotNodes.begin(), hotNodes.end());
        }
    }

    const failures::Reliability* reliability_;
    const Topology* topology_;
    std::vector<std::vector<std::uint32_t>> eventIdsOfNode_;
    std::map<NodeId, const failures::Offender*> offenders_;
    std::vector<FailureCount> levels_;
    std::map<GroupId, Test> hot_;
    /// The hot groups that another hotspot accounts for.
    std::set<GroupId> explained_;
    std::set<NodeId> hotNodes_;
};

} // namespace

std::vector<Hotspot> findHotspots(const Correlation& correlation) {
    return correlation.failureCount() < leastToJudge ? std::vector<Hotspot>()
                                                     : HotspotFinder(correlation).run();
}

} // namespace faultline::correlation
