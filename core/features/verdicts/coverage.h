#pragma once

#include "core/features/feature.h"

namespace faultline::verdicts {

std::vector<Coverage> coverageFor(const Request& request);
Table coverageTable(std::span<const Coverage> coverage);
/// What the case has, and the commands that would collect the rest.
Section describe(std::span<const Coverage> coverage);

} // namespace faultline::verdicts
