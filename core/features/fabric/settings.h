#pragma once

#include "core/cluster/settings.h"

#include <array>

namespace faultline::setting {

inline constexpr auto leastPortErrors =
    numberSetting("fabric.errors", "Errors on a port", "100", {1, 1e12},
                  "A cable is named for this many symbol or receive errors, and a tenth as many recoveries, "
                  "integrity errors or overruns.");
inline constexpr auto leastLinkDowns =
    numberSetting("fabric.link_downs", "Link downs", "6", {1, 1e6},
                  "A cable is named if its link went down this many times more than boots explain.");
inline constexpr auto aboveLikePorts =
    numberSetting("fabric.above_like_ports", "Times like ports", "10", {1, 1e6},
                  "A cable's errors count only if they are this many times those of like cables.");
inline constexpr auto worstBitErrorRate = numberSetting(
    "fabric.bit_error_rate", "Bit error rate", "1e-12", {1e-30, 1},
    "A cable is named if mlxlink gives it this bit error rate after correction, or a higher one.");

inline constexpr std::array ofFabric = {&leastPortErrors, &leastLinkDowns, &aboveLikePorts,
                                        &worstBitErrorRate};

} // namespace faultline::setting
