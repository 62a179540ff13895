#pragma once

#include <string_view>

// The names of the checks from ibstat, ibstatus and /sys/class/infiniband. Each listing also gives a
// portInventory.
namespace faultline {

/// One port that is down or slow.
inline constexpr std::string_view portCheck = "port";
/// Its value is the rate of the listing's fastest fabric port in Gb/s, to be compared with other nodes'.
inline constexpr std::string_view portRate = "port rate";

inline constexpr std::string_view sysfsTool = "sysfs";

constexpr bool listsPorts(std::string_view tool) {
    return tool == "ibstat" || tool == "ibstatus" || tool == sysfsTool;
}

} // namespace faultline
