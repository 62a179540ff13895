#pragma once

#include "core/report/report.h"

namespace faultline::report {

/// A workbook: the summary and the settings, then a sheet for each of the report's tables. Numbers and times
/// keep their types, and text is never a formula.
std::string toXlsx(const Report& report);

} // namespace faultline::report
