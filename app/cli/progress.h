#pragma once

#include "core/base/progress.h"

#include <string>
#include <thread>

namespace faultline::cli {

/// While it lives, a first Ctrl-C or SIGTERM cancels the work; a second ends the program as usual.
class InterruptibleProgress : public Progress {
public:
    InterruptibleProgress();
    InterruptibleProgress(const InterruptibleProgress&) = delete;
    InterruptibleProgress& operator=(const InterruptibleProgress&) = delete;
    ~InterruptibleProgress();

private:
    Progress* outer_;
};

/// While it lives, a terminal on standard error shows how far long work has got. Elsewhere it does nothing.
class ProgressLine {
public:
    ProgressLine(const Progress& progress, std::string label);

private:
    std::jthread ticker_;
};

} // namespace faultline::cli
