#pragma once

#include "core/request/request.h"

namespace faultline::summary {

/// From the first dated evidence to the last, within the request's scope. Absent if nothing there has a date.
std::optional<Period> periodCovered(const Request& request);
/// Its ends and its length, or that there is none.
std::string describe(const std::optional<Period>& period);

} // namespace faultline::summary
