#pragma once

#include "core/base/progress.h"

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

} // namespace faultline::cli
