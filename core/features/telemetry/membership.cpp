#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/frame_steps.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::telemetry {
namespace {

bool isSelected(const Site& site, const Scope& scope, const ScopeFilter& filter) {
    const auto holdsIt = [&](const GroupName& group) {
        const auto place = site.places.find(group.level);
        return place != site.places.end() && place->second == group.name;
    };
    return filter.hasEveryNode() || std::ranges::any_of(scope.groups, holdsIt) ||
           (!site.nodes.empty() &&
            std::ranges::all_of(site.nodes, [&](NodeId node) { return filter.has(node); }));
}

/// The name of the member that the site belongs to at `level`. Empty if there is none.
std::string memberNameOf(const Site& site, const std::string& level) {
    if (level == systemLevel) {
        return level;
    }
    if (const auto place = site.places.find(level); place != site.places.end()) {
        return place->second;
    }
    return level == componentLevel && !site.isWholeSystem ? site.name : "";
}

/// Collects the members by name. They are numbered once all are known.
class MemberCollector {
public:
    struct Entry {
        Member member;
        std::vector<std::size_t> sites;
        std::optional<Channel::Owner> gpu;
    };

    explicit MemberCollector(const Frame& frame) : frame_(&frame), filter_(frame.scope, frame.snapshot()) {
        if (frame.level == gpuLevel) {
            addGpus();
        } else {
            addNodes();
            addSites();
        }
    }

    std::map<std::string, Entry, decltype(&naturalLess)> entries{naturalLess};

private:
    void addNodes() {
        const auto& snapshot = frame_->snapshot();
        const auto& topology = snapshot.topology();
        const auto level = static_cast<std::size_t>(std::ranges::find(topology.levels(), frame_->level) -
                                                    topology.levels().begin());
        if (frame_->level == systemLevel) {
            entries.try_emplace(frame_->level);
        }
        for (std::size_t at = 0; at < snapshot.nodeCount(); ++at) {
            const auto node = idAt<NodeId>(at);
            const auto group =
                level < topology.levels().size() ? topology.groupOf(node, level) : std::nullopt;
            if (!filter_.has(node)) {
                continue;
            }
            if (frame_->level == systemLevel) {
                entries[frame_->level].member.nodes.push_back(node);
            } else if (frame_->level == nodeLevel) {
                entries[snapshot.name(node)].member = {"", node, {node}};
            } else if (group) {
                auto& member = entries[topology.group(*group).name].member;
                member.ref = *group;
                member.nodes.push_back(node);
            }
        }
    }

    void addSites() {
        const auto& sites = frame_->readings->sites;
        for (std::size_t at = 0; at < sites.size(); ++at) {
            const auto name = memberNameOf(sites[at], frame_->level);
            if (!name.empty() && isSelected(sites[at], frame_->scope, filter_)) {
                auto& entry = entries[name];
                entry.sites.push_back(at);
                entry.member.nodes = frame_->level == componentLevel ? sites[at].nodes : entry.member.nodes;
            }
        }
    }

    void addGpus() {
        std::set<Channel::Owner> gpus;
        for (const auto& gauge : frame_->readings->gauges) {
            for (const auto& channel : gauge.channels) {
                if (!channel.owner.gpu.empty()) {
                    gpus.insert({channel.owner.node, channel.owner.site, channel.owner.gpu});
                }
            }
        }
        for (const auto& gpu : gpus) {
            if (gpu.node && filter_.has(*gpu.node)) {
                entries[fmt::format("{} GPU {}", frame_->snapshot().name(*gpu.node), gpu.gpu)] = {
                    {"", *gpu.node, {*gpu.node}}, {}, gpu};
            } else if (!gpu.node && filter_.hasEveryNode()) {
                entries[fmt::format("{} GPU {}", frame_->readings->sites[gpu.site].name, gpu.gpu)].gpu = gpu;
            }
        }
    }

    const Frame* frame_;
    ScopeFilter filter_;
};

} // namespace

std::vector<std::string> levelsOf(const Readings& readings) {
    const auto& topology = readings.snapshot->topology();
    std::map<std::string, std::set<std::string>> groups;
    for (const auto& group : topology.groups()) {
        groups[topology.levels()[group.level]].insert(group.name);
    }
    for (const auto& site : readings.sites) {
        for (const auto& [level, group] : site.places) {
            groups[level].insert(group);
        }
    }
    auto levels = mapped(groups, [](const auto& entry) { return entry.first; });
    std::ranges::stable_sort(levels, {}, [&](const std::string& level) { return groups[level].size(); });
    levels.emplace(levels.begin(), systemLevel);
    const auto add = [&](std::string_view level, bool exists) {
        if (exists && std::ranges::count(levels, level) == 0) {
            levels.emplace_back(level);
        }
    };
    add(componentLevel, std::ranges::any_of(readings.sites, [](const Site& site) {
            return !site.isWholeSystem && site.ownLevel.empty();
        }));
    add(nodeLevel, readings.snapshot->nodeCount() > 0);
    add(gpuLevel, std::ranges::any_of(readings.gauges, [](const Gauge& gauge) {
            return std::ranges::any_of(gauge.channels,
                                       [](const auto& each) { return !each.owner.gpu.empty(); });
        }));
    return levels;
}

Membership::Membership(Frame& frame) : frame_(&frame), ofSite_(frame.readings->sites.size()) {
    frame.membersOfNode.resize(frame.snapshot().nodeCount());
    MemberCollector collector(frame);
    for (auto& [name, entry] : collector.entries) {
        const auto at = static_cast<std::uint32_t>(frame.members.size());
        for (const auto node : entry.member.nodes) {
            frame.membersOfNode[indexOf(node)].push_back(at);
        }
        for (const auto site : entry.sites) {
            ofSite_[site] = at;
        }
        if (entry.gpu) {
            ofGpu_[*entry.gpu] = at;
        }
        frame.members.emplace_back(std::move(entry.member)).name = name;
    }
}

std::optional<std::uint32_t> Membership::memberOf(const Channel::Owner& owner) const {
    if (frame_->level == gpuLevel) {
        const auto found = ofGpu_.find({owner.node, owner.site, owner.gpu});
        return found == ofGpu_.end() ? std::nullopt : std::optional(found->second);
    }
    if (!owner.node) {
        return ofSite_[owner.site];
    }
    // A power module serves nodes, but their sensors do not belong to it.
    const auto& members = frame_->membersOfNode[indexOf(*owner.node)];
    return members.empty() || frame_->level == componentLevel ? std::nullopt : std::optional(members[0]);
}

} // namespace faultline::telemetry
