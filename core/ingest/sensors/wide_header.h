#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace faultline::ingest {

/// A heading that names a node and a metric, as "cpu-23-1|power" and "10.101.2.24-CPU1_Temp" do.
struct WideHeading {
    /// Empty for a column that is of no node.
    std::string component;
    /// Empty if the heading is a node's name alone.
    std::string metric;
};

/// Splits each heading at the separator that leaves the fewest names. Absent if they name no nodes.
std::optional<std::vector<WideHeading>> splitWideHeader(std::span<const std::string> headings);

} // namespace faultline::ingest
