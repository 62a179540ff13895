#pragma once

#include <string_view>
#include <vector>

namespace faultline::report {

/// The IPv4, IPv6 and MAC addresses in a line, as views into it. It skips versions, times, PCI addresses and
/// the addresses that every host has, such as 127.0.0.1.
std::vector<std::string_view> addressesIn(std::string_view line);

} // namespace faultline::report
