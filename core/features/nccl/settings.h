#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting slowPercent{.key = "nccl.slow_pct",
                                     .label = "NCCL slow by",
                                     .fallback = "15",
                                     .min = 0,
                                     .max = 100,
                                     .help = "With no warn line, a run is slow this many percent under the "
                                             "expected value or the upper quartile of like runs."};

inline constexpr std::array ofNccl = {&slowPercent};

} // namespace faultline::setting
