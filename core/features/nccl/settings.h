#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto slowPercent = numberSetting("nccl.slow_pct", "NCCL slow by", "15", {0, 100},
                                                  "With no warn line, a run is slow this many percent under "
                                                  "the expected value or the upper quartile of like runs.");

inline constexpr std::array ofNccl = {&slowPercent};

} // namespace faultline::setting
