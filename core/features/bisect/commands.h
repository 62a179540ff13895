#pragma once

#include "core/cluster/settings.h"
#include "core/features/bisect/bisection.h"

namespace faultline::bisect {

/// The names of the launchers that have a built-in command template.
std::vector<std::string> builtInLaunchers();

/// The shell command for a test, from the setting bisect.command, quoted for the user to paste.
std::string commandFor(const Bisection& bisection, const Hosts& test, std::size_t number,
                       const Settings& settings);

/// The program and arguments that run one test. `launcher` is split into words as a shell would split it,
/// and no shell sees the result. Unless it has a placeholder for them, the hosts are its last arguments.
std::vector<std::string> launcherArguments(std::string_view launcher, const Bisection& bisection,
                                           const Hosts& test, const Settings& settings);

} // namespace faultline::bisect
