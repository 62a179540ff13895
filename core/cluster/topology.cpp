#include "core/cluster/topology.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline {
namespace {

std::string patternAsRegex(const std::string& pattern) {
    static const RE2 placeholder(R"(\\\{([A-Za-z]\w*)\\\})");
    static const RE2 namedGroup(R"(\(\?P?<)");
    std::string regex = pattern;
    if (RE2::GlobalReplace(&regex, namedGroup, "(?P<") > 0) {
        return regex;
    }
    regex = RE2::QuoteMeta(pattern);
    RE2::GlobalReplace(&regex, R"(\\\*)", ".*");
    RE2::GlobalReplace(&regex, placeholder, R"((?P<\1>[^.]+?))");
    return "^" + regex + R"((?:\..*)?$)";
}

} // namespace

Topology::Topology(std::span<const Placement> placements, std::span<const std::string> nodes,
                   std::string_view rackLevel) {
    const bool hasRacks = std::ranges::any_of(placements, [](const auto& p) { return p.level == "rack"; });
    std::map<std::string, std::vector<std::string_view>> byLevel;
    std::map<std::string, std::set<NodeId>> disputed;
    for (const auto& placement : placements) {
        if (placement.group.empty()) {
            continue;
        }
        const std::string level = placement.level == nvlinkLevel && !hasRacks ? "rack" : placement.level;
        auto& group = byLevel.try_emplace(level, nodes.size()).first->second[indexOf(placement.node)];
        if (!group.empty() && group != placement.group) {
            disputed[level].insert(placement.node);
        }
        group = placement.group;
    }

    std::set<std::pair<std::size_t, std::string>> bySize;
    for (const auto& [level, groups] : byLevel) {
        std::set distinct(groups.begin(), groups.end());
        distinct.erase("");
        bySize.emplace(distinct.size(), level);
    }
    for (const auto& [size, level] : bySize) {
        addLevel(level, byLevel[level]);
    }
    chooseRackLevel(rackLevel);
    rankNodes(nodes.size());

    for (std::size_t outer = 0; rackLevel_ && outer < levels_.size(); ++outer) {
        if (std::ranges::count(words("row aisle room hall pod site"), levels_[outer]) > 0 &&
            !nests(*rackLevel_, outer)) {
            remarks_.push_back(
                {Tone::warning, fmt::format("A {1} lies in more than one {0}. If each {0} numbers its own, "
                                            "read the table with --map {1}={0}+{1}.",
                                            levels_[outer], levels_[*rackLevel_])});
        }
    }
    for (const auto& [level, members] : disputed) {
        const auto names = mapped<Phrase>(members, [&](auto node) { return Host{nodes[indexOf(node)]}; });
        remarks_.push_back({Tone::warning, "More than one " + level + " is given for " + listed(names) +
                                               ". The newest source counts, or else the last by path."});
    }
}

void Topology::addLevel(std::string name, std::span<const std::string_view> groupOfNode) {
    std::map<std::string_view, std::vector<NodeId>, decltype(&naturalLess)> members(naturalLess);
    for (std::size_t node = 0; node < groupOfNode.size(); ++node) {
        if (!groupOfNode[node].empty()) {
            members[groupOfNode[node]].push_back(idAt<NodeId>(node));
        }
    }
    auto& membership = membership_.emplace_back(groupOfNode.size());
    for (auto& [group, nodes] : members) {
        for (const auto node : nodes) {
            membership[indexOf(node)] = idAt<GroupId>(groups_.size());
        }
        groups_.push_back({levels_.size(), std::string(group), std::move(nodes)});
    }
    levels_.push_back(std::move(name));
}

void Topology::chooseRackLevel(std::string_view wanted) {
    for (const std::string_view name : {wanted, {"rack"}, {"cabinet"}, {"block"}, {"switch"}, {"leaf"}}) {
        if (const auto found = std::ranges::find(levels_, lower(name)); found != levels_.end()) {
            rackLevel_ = static_cast<std::size_t>(found - levels_.begin());
            return;
        }
        if (name == wanted && !wanted.empty()) {
            remarks_.push_back({Tone::warning, fmt::format("The topology has no level called {}.", wanted)});
        }
    }
    if (!levels_.empty()) {
        rackLevel_ = levels_.size() - 1;
    }
}

std::optional<GroupId> Topology::find(std::string_view level, std::string_view name) const {
    const auto found = std::ranges::find_if(
        groups_, [&](const Group& group) { return group.name == name && levels_[group.level] == level; });
    return found == groups_.end() ? std::nullopt : std::optional(idAt<GroupId>(found - groups_.begin()));
}

std::vector<GroupId> Topology::groupsAt(std::size_t level) const {
    return indexesWhere<GroupId>(groups_.size(),
                                 [&](GroupId id) { return groups_[indexOf(id)].level == level; });
}

bool Topology::nests(std::size_t inner, std::size_t outer) const {
    return std::ranges::all_of(groups_, [&](const Group& group) {
        return group.level != inner || std::ranges::all_of(group.nodes, [&](NodeId node) {
                   return groupOf(node, outer) == groupOf(group.nodes[0], outer);
               });
    });
}

void Topology::rankNodes(std::size_t count) {
    std::vector<NodeId> nodes(count);
    std::ranges::generate(nodes, [next = std::size_t{0}]() mutable { return idAt<NodeId>(next++); });
    // Stable sorts from the finest level to the coarsest.
    for (auto level = levels_.size(); level-- > 0;) {
        if (!rackLevel_ || level == rackLevel_ || nests(level, *rackLevel_) || nests(*rackLevel_, level)) {
            std::ranges::stable_sort(
                nodes, {}, [&](NodeId node) { return groupOf(node, level).value_or(GroupId{UINT32_MAX}); });
        }
    }
    ranks_.resize(count);
    for (std::uint32_t rank = 0; rank < count; ++rank) {
        ranks_[indexOf(nodes[rank])] = rank;
    }
}

std::vector<NodeId> Topology::inOrder(std::vector<NodeId> nodes) const {
    std::ranges::sort(nodes, {}, [&](NodeId node) { return ranks_[indexOf(node)]; });
    return nodes;
}

std::string Topology::shortName(GroupId id) const {
    const auto& name = group(id).name;
    const auto isUuid = [](const std::string& text) {
        return text.size() == 36 && std::ranges::count(text, '-') == 4;
    };
    if (!isUuid(name)) {
        return name;
    }
    // Groups are sorted, so another that starts the same way is a neighbour.
    auto start = name.substr(0, 8);
    const auto clashes = [&](std::size_t other) {
        return other < groups_.size() && groups_[other].name.starts_with(start);
    };
    return clashes(indexOf(id) - 1) || clashes(indexOf(id) + 1) ? name : start;
}

std::string Topology::label(GroupId id) const {
    const auto name = shortName(id);
    // "rack7" says what it is, and "c11-0" does not.
    static const RE2 speaks("(?i)[a-z]{3}|.{7}");
    return name.size() > 4 && RE2::PartialMatch(name, speaks) ? name : levels_[group(id).level] + " " + name;
}

std::vector<Placement> placeByPattern(std::string_view pattern, std::span<const std::string> nodes) {
    const RE2 regex(patternAsRegex(std::string(pattern)), RE2::Quiet);
    if (!regex.ok()) {
        fail("the host name pattern '{}' is not valid: {}", pattern, regex.error());
    }
    if (regex.NamedCapturingGroups().empty()) {
        fail("the host name pattern '{}' names no level: write it like gpu-{{rack}}-*", pattern);
    }
    std::vector<Placement> placements;
    std::vector<re2::StringPiece> parts(regex.NumberOfCapturingGroups() + 1);
    for (std::size_t node = 0; node < nodes.size(); ++node) {
        if (regex.Match(nodes[node], 0, nodes[node].size(), RE2::UNANCHORED, parts.data(),
                        static_cast<int>(parts.size()))) {
            for (const auto& [level, part] : regex.NamedCapturingGroups()) {
                placements.push_back({idAt<NodeId>(node), lower(level), std::string(parts[part])});
            }
        }
    }
    return placements;
}

} // namespace faultline
