#pragma once

#include "core/cluster/check_result.h"

namespace faultline::ingest::nhc {

inline constexpr const char* tool = "nhc";

/// Parses the text after "Health check failed:". `running` is the check that NHC last announced, if any. A
/// timeout, a signal and NHCNA (Azure's code for a check that is not set up) give an incomplete result.
CheckResult failureOf(std::string_view said, const std::string& running);

} // namespace faultline::ingest::nhc
