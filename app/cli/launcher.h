#pragma once

#include "core/base/progress.h"

#include <chrono>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace faultline::cli {

struct Launch {
    /// The program, which is looked up on PATH, and its arguments. No shell sees them.
    std::vector<std::string> arguments;
    /// Takes both of its output streams.
    std::filesystem::path output;
};

struct Ending {
    /// Its exit status; 128 and up for a signal.
    int status = 0;
    bool timedOut = false;
};

/// Runs them all at once, each in a process group of its own, and waits. One that outlasts `limit` is ended
/// with all that it started, and so is every one if `progress` is cancelled or this throws.
std::vector<Ending> runTogether(std::span<const Launch> launches, std::chrono::milliseconds limit,
                                const Progress& progress);

} // namespace faultline::cli
