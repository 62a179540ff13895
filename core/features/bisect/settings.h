#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto bisectCommand =
    textSetting("bisect.command", "Bisection command", "sbatch",
                "The command to print for each test: sbatch, srun, mpirun, or your own with {hostlist}, "
                "{count} and the like. Never run.");

inline constexpr std::array ofBisect = {&bisectCommand};

} // namespace faultline::setting
