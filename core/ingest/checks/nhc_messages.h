#pragma once

#include "core/cluster/check_result.h"

namespace faultline::ingest::nhc {

inline constexpr const char* tool = "nhc";

/// By what follows "Health check failed:". `running` is the check that was last announced, if any. A timeout,
/// a signal and Azure's code for a check that is not set up (NHCNA) are incomplete.
CheckResult failureOf(std::string_view said, const std::string& running);

} // namespace faultline::ingest::nhc
