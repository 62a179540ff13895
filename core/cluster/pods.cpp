#include "core/cluster/pods.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

namespace faultline {
namespace {

/// No host's name has a slash.
constexpr std::string_view containerMark = "pod/";

/// The hosts that are nodes for certain, whatever a pod is called.
std::set<NodeId> certainNodesIn(const Records& records) {
    std::set<NodeId> nodes;
    std::ranges::for_each(records.pods, [&](const Pod& pod) { nodes.insert(pod.node); });
    std::ranges::for_each(records.placements, [&](const Placement& place) { nodes.insert(place.node); });
    return nodes;
}

Job recordOfGang(std::span<const Job* const> members, const Pod& first) {
    // What ended one pod, and so the others, comes first.
    static const auto states = words("NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT FAILED CANCELLED RUNNING");
    auto record = **std::ranges::min_element(members, {}, [](const Job* job) {
        return std::pair(std::ranges::find(states, job->state), job->end);
    });
    record.id = first.space + "/" + first.owner;
    record.name = first.owner;
    record.gpus.reset();
    for (const auto* job : members) {
        append(record.nodes, job->nodes);
        record.start = std::min(record.start, job->start);
    }
    sortUnique(record.nodes);
    return record;
}

} // namespace

std::optional<ContainerInPath> containerInPath(std::string_view path) {
    static const RE2 inPods(
        R"((?:^|/)([a-z0-9-]+)_([a-z0-9.-]+)_[0-9a-f-]{32,36}/([a-z0-9-]+)/(\d{1,6})\.log[^/]*$)");
    static const RE2 inContainers(
        R"((?:^|/)([a-z0-9.-]+)_([a-z0-9-]+)_([a-z0-9-]+)-[0-9a-f]{64}\.log[^/]*$)");
    static const RE2 inSection(R"(/\[pod ([a-z0-9.-]+) ([a-z0-9-]+)\]$)");
    ContainerInPath found;
    const bool fits =
        RE2::PartialMatch(path, inPods, &found.space, &found.pod, &found.container, &found.restarts) ||
        RE2::PartialMatch(path, inContainers, &found.pod, &found.space, &found.container) ||
        RE2::PartialMatch(path, inSection, &found.pod, &found.container);
    return fits ? std::optional(found) : std::nullopt;
}

std::string sectionOfContainer(std::string_view pod, std::string_view container) {
    return fmt::format("[pod {} {}]", pod, container);
}

std::string spellingInContainer(std::string_view space, std::string_view host) {
    return fmt::format("{}{}/{}", containerMark, space, host);
}

std::string_view hostInSpelling(std::string_view spelling) {
    return spelling.starts_with(containerMark) ? spelling.substr(spelling.rfind('/') + 1) : spelling;
}

PodIndex::PodIndex(std::span<const Pod> pods) {
    std::map<std::pair<std::string_view, std::string_view>, const Pod*> newest;
    for (const auto& pod : pods) {
        for (const std::string_view name : {std::string_view(pod.name), {pod.hostname}, {pod.address}}) {
            auto& known = newest.try_emplace({name, pod.space}, &pod).first->second;
            known = pod.created > known->created ? &pod : known;
        }
    }
    for (const auto& [key, pod] : newest) {
        if (!key.first.empty()) {
            byName_.emplace(key.first, pod);
        }
    }
}

const Pod* PodIndex::find(std::string_view space, std::string_view name) const {
    const Pod* found = nullptr;
    for (auto [entry, end] = byName_.equal_range(name); entry != end; ++entry) {
        if (!space.empty() && entry->second->space != space) {
            continue;
        }
        if (found != nullptr && found->node != entry->second->node) {
            return nullptr;
        }
        found = entry->second;
    }
    return found;
}

ResolvedHosts resolveHosts(const Records& records, std::span<const Alias> aliases) {
    const PodIndex pods(records.pods);
    const auto certain = records.pods.empty() ? std::set<NodeId>() : certainNodesIn(records);
    const auto podOf = [&](std::size_t at) {
        const std::string_view spelling = records.hosts[at];
        const auto host = hostInSpelling(spelling);
        const auto space = host == spelling ? "" : split(spelling, '/')[1];
        return certain.contains(idAt<NodeId>(at)) ? nullptr : pods.find(space, host);
    };
    std::vector<std::string> ofNodes;
    for (std::size_t at = 0; at < records.hosts.size(); ++at) {
        if (!records.hosts[at].starts_with(containerMark) && podOf(at) == nullptr) {
            ofNodes.push_back(records.hosts[at]);
        }
    }
    ResolvedHosts resolved{NodeNames(ofNodes, aliases)};
    const auto nodeOf = [&](const Pod& pod) {
        return resolved.names.find(records.hosts[indexOf(pod.node)]).value_or(noNode);
    };
    for (std::size_t at = 0; at < records.hosts.size(); ++at) {
        const auto* pod = podOf(at);
        resolved.nodes.push_back(
            pod != nullptr ? nodeOf(*pod)
                           : resolved.names.find(hostInSpelling(records.hosts[at])).value_or(noNode));
    }
    for (const auto& pod : records.pods) {
        for (const auto* name : {&pod.name, &pod.hostname, &pod.address}) {
            if (const auto* only = pods.find("", *name)) {
                resolved.names.addOtherName(*name, nodeOf(*only));
            }
        }
    }
    return resolved;
}

std::vector<Gang> findGangs(const Records& records) {
    std::unordered_map<std::string_view, const Job*> lastAttempts;
    for (const auto& job : records.pods.empty() ? std::span<const Job>() : records.jobs) {
        if (job.start) {
            lastAttempts[job.id] = &job;
        }
    }
    std::map<std::pair<std::string_view, std::string_view>, std::vector<const Pod*>> byOwner;
    for (const auto& pod : records.pods) {
        if (!pod.owner.empty() && pod.created && lastAttempts.contains(pod.id())) {
            byOwner[{pod.space, pod.owner}].push_back(&pod);
        }
    }
    std::vector<Gang> gangs;
    for (auto& [owner, pods] : byOwner) {
        std::ranges::stable_sort(pods, {}, &Pod::created);
        for (auto next = pods.begin(); next != pods.end();) {
            Gang gang;
            std::vector<const Job*> members;
            // A pod that is created after another has ended is the next try.
            for (auto firstEnd = Time::max();
                 next != pods.end() && (members.empty() || (*next)->created < firstEnd); ++next) {
                gang.pods.push_back(*next);
                members.push_back(lastAttempts.at((*next)->id()));
                firstEnd = std::min(firstEnd, members.back()->end.value_or(firstEnd));
            }
            if (members.size() > 1) {
                gang.record = recordOfGang(members, *gang.pods[0]);
                gangs.push_back(std::move(gang));
            }
        }
    }
    return gangs;
}

} // namespace faultline
