#pragma once

#include "core/base/progress.h"

#include <string>
#include <thread>

namespace faultline::cli {

/// While it lives, a terminal on standard error shows how far long work has got. Elsewhere it does nothing.
class ProgressLine {
public:
    ProgressLine(const Progress& progress, std::string label);

private:
    std::jthread ticker_;
};

} // namespace faultline::cli
