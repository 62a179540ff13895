#pragma once

#include "core/model/ids.h"

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace faultline {

/// One identity for each node, however the sources spell it.
///
/// Letter case does not matter. A short name and a full name are one node, unless the short name
/// stands in several domains. Nodes are numbered in natural order, whatever the order of the sources.
class NodeNames {
public:
    NodeNames() = default;
    explicit NodeNames(std::span<const std::string> spellings);

    std::optional<NodeId> find(std::string_view spelling) const;
    const std::vector<std::string>& names() const { return names_; }

private:
    std::vector<std::string> names_;
    std::unordered_map<std::string, NodeId> byLowerCase_;
};

} // namespace faultline
