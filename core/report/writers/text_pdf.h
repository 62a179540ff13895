#pragma once

#include "core/report/report.h"

namespace faultline::report {

/// For the build without Qt: the terminal's text on landscape A4 pages, in Courier, which every reader has.
/// Characters beyond Windows-1252 become plain stand-ins.
std::string toTextPdf(const Report& report);

} // namespace faultline::report
