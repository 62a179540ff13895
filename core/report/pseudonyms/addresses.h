#pragma once

#include <string_view>
#include <vector>

namespace faultline::report {

/// The IPv4, IPv6 and MAC addresses in a line, as parts of it. Versions, times and PCI addresses are none,
/// and neither are those that every host has, such as 127.0.0.1.
std::vector<std::string_view> addressesIn(std::string_view line);

} // namespace faultline::report
