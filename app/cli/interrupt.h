#pragma once

#include "core/base/progress.h"

namespace faultline::cli {

/// While it lives, a first Ctrl-C or SIGTERM cancels the work; a second ends the program as usual.
class CancelOnInterrupt {
public:
    explicit CancelOnInterrupt(Progress& progress);
    CancelOnInterrupt(const CancelOnInterrupt&) = delete;
    CancelOnInterrupt& operator=(const CancelOnInterrupt&) = delete;
    ~CancelOnInterrupt();

private:
    Progress* outer_;
};

} // namespace faultline::cli
