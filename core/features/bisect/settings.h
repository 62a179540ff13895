#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting bisectCommand{.key = "bisect.command",
                                       .label = "Bisection command",
                                       .type = text,
                                       .fallback = "sbatch",
                                       .help = "The command to print for each test: sbatch, srun, mpirun, or "
                                               "your own with {hostlist}, {count} and the like. Never run."};

inline constexpr std::array ofBisect = {&bisectCommand};

} // namespace faultline::setting
