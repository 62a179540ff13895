#pragma once

#include "app/cli/desktop.h"

namespace faultline::cli {

/// The whole program: picks the verb, runs it, and turns any error into a message and exit status 2.
int run(std::vector<std::string> arguments, Desktop& desktop);

} // namespace faultline::cli
