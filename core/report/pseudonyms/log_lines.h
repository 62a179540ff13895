#pragma once

#include "core/features/logs/selection.h"

namespace faultline::report {

enum class LineForm : std::uint8_t {
    terminal,
    /// `{count, lines}`
    json,
    csv,
    /// The lines exactly as their files have them.
    bytes
};

/// Writes the first `limit` of `rows` piece by piece, since all of them may not fit in memory.
void writeLines(const std::shared_ptr<const Log>& log, const logs::Rows& rows, std::size_t limit,
                LineForm form, const std::function<void(std::string_view)>& write);

} // namespace faultline::report
