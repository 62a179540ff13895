#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/detect_steps.h"

#include <map>
#include <numeric>
#include <set>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// The period in which the node may have gone down, allowing for clock skew and for slow mass shutdowns.
Period onsetOf(const Outage& outage) {
    return {outage.start - 1min,
            outage.downBy + (outage.kind == OutageClass::normal || outage.shutDown() ? 30min : 1min)};
}

/// For each period in which at least `least` onsets overlap, the moment at which the most do.
std::vector<Time> momentsOfOverlap(const Outages& outages, std::span<const OutageAt> candidates,
                                   std::size_t least) {
    // An opening sorts before a closing of the same moment.
    std::vector<std::pair<Time, bool>> edges;
    for (const auto at : candidates) {
        if (const auto& outage = outages.all[at]; !outage.event) {
            edges.insert(edges.end(), {{onsetOf(outage).start, false}, {onsetOf(outage).end, true}});
        }
    }
    std::ranges::sort(edges);
    std::vector<Time> moments;
    std::size_t open = 0;
    std::size_t peak = 0;
    for (const auto& [time, closes] : edges) {
        open = closes ? open - 1 : open + 1;
        if (open < least) {
            peak = 0;
        } else if (open > peak) {
            moments.resize(moments.size() + (peak == 0 ? 1 : 0));
            moments.back() = time;
            peak = open;
        }
    }
    return moments;
}

/// The outages of some nodes that may have begun at one moment.
class JointOutage {
public:
    JointOutage(const Outages& outages, std::span<const OutageAt> candidates, Time moment)
        : outages_(&outages), moment_(moment) {
        for (const auto at : candidates) {
            const auto& outage = outages.all[at];
            if (!outage.event && onsetOf(outage).has(moment) &&
                (!outage.overruled || outage.kind == OutageClass::external)) {
                members.push_back(at);
                nodes_.insert(outage.node);
            } else if (onsetOf(outage).has(moment) || outages.periodOf(outage).has(moment)) {
                excused_.insert(outage.node);
            }
        }
    }

    std::size_t nodeCount() const { return nodes_.size(); }

    template <typename Test>
    bool most(Test test) const {
        const auto count =
            std::ranges::count_if(members, [&](OutageAt at) { return test(outages_->all[at]); });
        return static_cast<std::size_t>(count) * 2 > members.size();
    }
    bool fromLogs() const {
        return most([](const Outage& outage) { return outage.pause != nullptr; });
    }
    bool showCauses() const {
        return most([](const Outage& outage) { return outage.telling.has_value(); });
    }

    /// Whether these are 80% of `nodes`, counting only those that were up and whose outage would show.
    bool isNearlyAllOf(std::span<const NodeId> nodes) const {
        const bool logged = fromLogs();
        const auto spared = std::ranges::count_if(nodes, [&](NodeId node) {
            const auto& cadence = outages_->activity->cadence(node);
            return !nodes_.contains(node) && !excused_.contains(node) &&
                   (logged ? cadence.isCovered(moment_) : outages_->watched[indexOf(node)]);
        });
        return nodes_.size() >= static_cast<std::size_t>(spared) * 4;
    }

    /// Whether one job ran on all the nodes. A job that crashes its nodes may take a whole chassis.
    bool ranOneJob() const {
        std::map<JobAt, std::size_t> nodesOfJob;
        const auto first = outages_->all[members[0]].start;
        for (const auto node : nodes_) {
            outages_->activity->wideJobs.during(
                node, {first - 1min, moment_},
                [&](const JobIndex::Allocation& allocation) { ++nodesOfJob[allocation.job]; });
        }
        return std::ranges::any_of(nodesOfJob, [&](const auto& job) { return job.second == nodes_.size(); });
    }

    Reason reason() const {
        const bool lostPower = most([](const Outage& outage) {
            return (outage.pause != nullptr && outage.pause->boot && !outage.telling) ||
                   std::ranges::any_of(outage.records, [](const Downtime* record) {
                       return contains(lower(record->cause), "power");
                   });
        });
        const auto booted = [&](OutageAt at) {
            return outages_->all[at].pause != nullptr && outages_->all[at].pause->boot;
        };
        const bool allWhoReturnedBooted =
            !showCauses() && std::ranges::any_of(members, booted) &&
            std::ranges::all_of(members, [&](OutageAt at) { return booted(at) || !outages_->all[at].end; });
        return lostPower || allWhoReturnedBooted ? Reason::power : Reason::other;
    }

    std::vector<OutageAt> members;

private:
    const Outages* outages_;
    Time moment_;
    std::set<NodeId> nodes_;
    std::set<NodeId> excused_;
};

/// Adds an event for each time that nearly all `nodes` went down. With no `group`, they are the site.
void findJointOutages(Outages& outages, std::span<const NodeId> nodes, std::span<const OutageAt> candidates,
                      std::optional<GroupId> group) {
    const auto heard =
        countIf(nodes, [&](NodeId node) { return !outages.activity->cadence(node).rows.empty(); });
    const auto least = std::max<std::size_t>(group ? 3 : 2, (heard > 0 ? heard : nodes.size()) / 2);
    if (candidates.size() < least) {
        return;
    }
    for (const auto moment : momentsOfOverlap(outages, candidates, least)) {
        JointOutage joint(outages, candidates, moment);
        if (joint.nodeCount() < least || !joint.isNearlyAllOf(nodes)) {
            continue;
        }
        SharedEvent event{group ? SharedEvent::Kind::group : SharedEvent::Kind::site, joint.members, group};
        if (joint.most([](const Outage& outage) { return outage.kind == OutageClass::normal; })) {
            // A shutdown's last lines are often lost, so only outages that show a fault are left out.
            std::erase_if(event.outages, [&](OutageAt at) {
                const auto& outage = outages.all[at];
                return outage.kind != OutageClass::normal && outage.telling && (group || !outage.shutDown());
            });
            event.reason = Reason::maintenance;
            addEvent(outages, std::move(event), OutageClass::normal);
            continue;
        }
        // Under ten nodes are no site-wide outage if they logged causes of their own, or come from records.
        const bool tooSmallASite =
            !group && (!joint.fromLogs() || joint.showCauses()) && joint.nodeCount() < 10;
        if (!tooSmallASite && !(joint.showCauses() && joint.ranOneJob())) {
            event.reason = joint.reason();
            std::erase_if(event.outages,
                          [&](OutageAt at) { return outages.all[at].kind == OutageClass::normal; });
            addEvent(outages, std::move(event), OutageClass::external);
        }
    }
}

/// Many shutdowns in a row are one maintenance, even if they took hours.
void findRollingMaintenance(Outages& outages, std::size_t watchedNodes) {
    const auto least = std::clamp<std::size_t>(watchedNodes / 2, 2, 8);
    std::vector<Outage*> run;
    const auto close = [&] {
        std::set<NodeId> nodes;
        std::ranges::for_each(run, [&](const Outage* outage) { nodes.insert(outage->node); });
        for (auto* outage : nodes.size() >= least ? run : std::vector<Outage*>()) {
            outage->reason = Reason::maintenance;
        }
        run.clear();
    };
    for (auto& outage : outages.all) {
        if (outage.kind == OutageClass::normal) {
            if (!run.empty() && outage.start - run.back()->start > 30min) {
                close();
            }
            run.push_back(&outage);
        }
    }
    close();
}

} // namespace

bool isUnexplained(const Outage& outage) {
    return !outage.event &&
           (outage.overruled ? outage.kind == OutageClass::external : outage.kind != OutageClass::normal);
}

void addEvent(Outages& outages, SharedEvent event, OutageClass kind) {
    std::ranges::sort(event.outages);
    for (const auto at : event.outages) {
        auto& outage = outages.all[at];
        outage.event = outage.event.value_or(static_cast<std::uint32_t>(outages.events.size()));
        if (at != event.origin) {
            outage.kind = outage.overruled ? outage.kind : kind;
            outage.reason = event.reason;
        }
    }
    outages.events.push_back(std::move(event));
}

void findSimultaneous(Outages& outages) {
    const auto& topology = outages.snapshot().topology();
    const auto site = indexesWhere<NodeId>(outages.watched.size(),
                                           [&](NodeId node) { return outages.watched[indexOf(node)]; });
    std::vector<OutageAt> everyOutage(outages.all.size());
    std::iota(everyOutage.begin(), everyOutage.end(), 0);
    const auto ofGroup = outagesOfEachGroup(outages, everyOutage);
    if (!outages.onlyFailedNodesKnown) {
        findJointOutages(outages, site, everyOutage, std::nullopt);
    }
    // The largest groups come first, so the outage of a rack is not split among its chassis.
    for (std::size_t group = 0; group < ofGroup.size(); ++group) {
        findJointOutages(outages, topology.groups()[group].nodes, ofGroup[group], idAt<GroupId>(group));
    }
    findRollingMaintenance(outages, site.size());
}

} // namespace faultline::failures
