#pragma once

#include "core/base/phrase.h"
#include "core/cluster/scope.h"

namespace faultline::verdicts {

/// Something to know of the cluster, with the view that shows it.
struct Finding {
    Remark remark;
    std::string_view page;
    Ref focus = {};
    std::string test = {};
    /// Absent to leave the selection as it is.
    std::optional<Scope> scope = {};
};

} // namespace faultline::verdicts
