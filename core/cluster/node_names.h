#pragma once

#include "core/cluster/log_records.h"

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace faultline {

/// One identity for each node, however the sources spell it.
///
/// Letter case does not matter. A short name and a full name are one node, unless the short name
/// stands in several domains. An alias is its node, unless several nodes claim it.
/// Nodes are numbered in natural order, whatever the order of the sources.
class NodeNames {
public:
    NodeNames() = default;
    explicit NodeNames(std::span<const std::string> given, std::span<const Alias> aliases = {});

    std::optional<NodeId> find(std::string_view spelling) const;
    /// Lets find() take this name too, unless it is already a node's.
    void addOtherName(std::string_view name, NodeId node);
    const std::vector<std::string>& names() const { return names_; }
    /// The names that were kept apart although they might have been one node.
    const std::vector<Remark>& remarks() const { return remarks_; }

private:
    void learn(std::span<const Alias> aliases);
    /// The node that an alias stands for, or the spelling itself if it is not an alias.
    std::string_view resolved(std::string_view spelling) const;

    std::vector<std::string> names_;
    std::unordered_map<std::string, NodeId> byLowerCase_;
    std::unordered_map<std::string, std::string> nodeOfAlias_;
    std::vector<Remark> remarks_;
};

/// "n1" of "n1.cluster". An address, or a name such as "rack1.3", has no domain to drop.
std::string_view withoutDomain(std::string_view host);

/// Parses "10.0.0.7=gb007, gb007-ib=gb007".
std::vector<Alias> parseAliases(std::string_view text);

} // namespace faultline
