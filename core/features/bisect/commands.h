#pragma once

#include "core/cluster/settings.h"
#include "core/features/bisect/bisection.h"

namespace faultline::bisect {

/// The launchers that have a template built in.
std::vector<std::string> builtInLaunchers();

/// Shell text to paste, from the setting bisect.command, with every value quoted. It is never run from here.
std::string commandFor(const Bisection& bisection, const Hosts& test, std::size_t number,
                       const Settings& settings);

/// The program and arguments that run one test. `launcher` is split into words as a shell would split it,
/// and no shell sees the result. Unless it has a placeholder for them, the hosts are its last arguments.
std::vector<std::string> launcherArguments(std::string_view launcher, const Bisection& bisection,
                                           const Hosts& test, const Settings& settings);

} // namespace faultline::bisect
