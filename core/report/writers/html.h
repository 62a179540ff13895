#pragma once

#include "core/report/report.h"

namespace faultline::report {

/// One file that needs nothing else: no scripts, no links out, and its pictures inside it.
std::string toHtml(const Report& report, const FigurePainter& painter);

std::string escapeHtml(std::string_view text);

/// The sign that goes with a tone's colour, for those who cannot tell the colours apart.
std::string_view symbolOf(Tone tone);

} // namespace faultline::report
