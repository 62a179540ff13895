#include "core/cluster/node_names.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline {

std::string_view withoutDomain(std::string_view host) {
    const auto dot = host.find('.');
    const bool hasDomain =
        dot != std::string_view::npos && dot > 0 && dot + 1 < host.size() && isLetter(host[dot + 1]);
    return hasDomain ? host.substr(0, dot) : host;
}

NodeNames::NodeNames(std::span<const std::string> given, std::span<const Alias> aliases) {
    learn(aliases);
    auto spellings =
        mapped<std::string_view>(given, [&](const auto& spelling) { return resolved(spelling); });

    std::unordered_map<std::string, std::set<std::string>> fullNames;
    for (const auto& spelling : spellings) {
        if (const auto shortName = withoutDomain(spelling); shortName != spelling) {
            fullNames[lower(shortName)].insert(lower(spelling));
        }
    }

    std::unordered_map<std::string, std::vector<std::string_view>> spellingsByNode;
    for (const auto& spelling : spellings) {
        const auto shortName = lower(withoutDomain(spelling));
        const auto domains = fullNames.find(shortName);
        const bool ambiguous = domains != fullNames.end() && domains->second.size() > 1;
        spellingsByNode[ambiguous ? lower(spelling) : shortName].push_back(spelling);
    }

    std::vector<std::vector<std::string_view>> nodes;
    nodes.reserve(spellingsByNode.size());
    for (auto& [key, alike] : spellingsByNode) {
        // The shortest spelling names the node; of equals, the one in lower case.
        std::ranges::sort(alike,
                          [](auto a, auto b) { return a.size() != b.size() ? a.size() < b.size() : a > b; });
        nodes.push_back(std::move(alike));
    }
    std::ranges::sort(nodes, [](const auto& a, const auto& b) { return naturalLess(a[0], b[0]); });

    for (const auto& alike : nodes) {
        const auto id = idAt<NodeId>(names_.size());
        names_.emplace_back(alike[0]);
        for (const auto spelling : alike) {
            byLowerCase_.emplace(lower(spelling), id);
        }
    }
    for (const auto& [shortName, domains] : fullNames) {
        if (domains.size() == 1) {
            byLowerCase_.emplace(shortName, byLowerCase_.at(*domains.begin()));
        }
    }
}

void NodeNames::learn(std::span<const Alias> aliases) {
    std::set<std::string> disputed;
    for (const auto& alias : aliases) {
        const auto [entry, added] = nodeOfAlias_.try_emplace(lower(alias.name), alias.node);
        if (!added && !equalsIgnoringCase(withoutDomain(entry->second), withoutDomain(alias.node))) {
            disputed.insert(entry->first);
        }
    }
    std::vector<Phrase> names;
    for (const auto& name : disputed) {
        nodeOfAlias_.erase(name);
        names.emplace_back(Host{name});
    }
    if (!names.empty()) {
        remarks_.push_back(
            {Tone::warning, "Aliases that are given to several nodes are not used: " + listed(names) + "."});
    }
}

std::string_view NodeNames::resolved(std::string_view spelling) const {
    // An alias may name another alias. A loop of them leaves the spelling unchanged.
    constexpr int longestChain = 8;
    // Every node has this domain until it is given one, so it is ignored.
    constexpr std::string_view noDomain = ".localdomain";
    spelling.remove_suffix(spelling.ends_with(noDomain) && spelling != noDomain ? noDomain.size() : 0);
    auto name = spelling;
    for (int step = 0; step < longestChain && !nodeOfAlias_.empty(); ++step) {
        auto found = nodeOfAlias_.find(lower(name));
        found = found != nodeOfAlias_.end() ? found : nodeOfAlias_.find(lower(withoutDomain(name)));
        if (found == nodeOfAlias_.end() ||
            equalsIgnoringCase(withoutDomain(found->second), withoutDomain(name))) {
            return name;
        }
        name = found->second;
    }
    return spelling;
}

std::optional<NodeId> NodeNames::find(std::string_view spelling) const {
    const auto found = byLowerCase_.find(lower(resolved(spelling)));
    return found == byLowerCase_.end() ? std::nullopt : std::optional(found->second);
}

void NodeNames::addOtherName(std::string_view name, NodeId node) {
    byLowerCase_.emplace(lower(name), node);
}

std::vector<Alias> parseAliases(std::string_view text) {
    std::vector<Alias> aliases;
    for (const auto part : split(text, ',')) {
        for (const auto pair : words(part)) {
            const auto sides = split(pair, '=');
            if (sides.size() != 2 || sides[0].empty() || sides[1].empty()) {
                fail("'{}' must have the form ALIAS=NODE", pair);
            }
            aliases.push_back({std::string(sides[0]), std::string(sides[1])});
        }
    }
    return aliases;
}

} // namespace faultline
