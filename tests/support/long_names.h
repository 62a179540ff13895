// Clusters with names as real ones have them.
#pragma once

#include <string>

namespace faultline::testing {

/// "00000007-71b9-47d0-a0a0-fd8126c42acd" for node 7.
std::string uuidOfNode(int node);

/// Turns n1, n2 and so on into such names.
std::string withUuids(const std::string& text);

/// A table of 30 failures of 10 such nodes, 3 days apart from 1 January 2026 and each 6 hours long: 15 of the
/// class Hardware, 10 of Software and 5 of Cooling.
std::string failureTableOfUuids();

} // namespace faultline::testing
