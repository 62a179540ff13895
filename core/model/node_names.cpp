#include "core/model/node_names.h"

#include "core/model/text.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline {
namespace {

/// "n1" of "n1.cluster". An address, or a name such as "rack1.3", has no domain to drop.
std::string_view withoutDomain(std::string_view host) {
    const auto dot = host.find('.');
    const bool hasDomain =
        dot != std::string_view::npos && dot > 0 && dot + 1 < host.size() && isLetter(host[dot + 1]);
    return hasDomain ? host.substr(0, dot) : host;
}

} // namespace

NodeNames::NodeNames(std::span<const std::string> spellings) {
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

std::optional<NodeId> NodeNames::find(std::string_view spelling) const {
    const auto found = byLowerCase_.find(lower(spelling));
    return found == byLowerCase_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace faultline
