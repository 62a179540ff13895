#pragma once

#include "core/report/report.h"

namespace faultline::report {

/// For a ticket: CommonMark with GitHub's tables, and no figures.
std::string toMarkdown(const Report& report);

} // namespace faultline::report
