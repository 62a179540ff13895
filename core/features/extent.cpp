#include "core/features/extent.h"

#include "core/base/text.h"
#include "core/base/time_display.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline {

void Extent::add(NodeId node, std::optional<Time> time) {
    any_ = true;
    if (node != noNode) {
        nodes_[indexOf(node)] = true;
    }
    if (time) {
        span_ = {std::min(span_.start, *time), std::max(span_.end, *time)};
    }
}

std::string Extent::text() const {
    const auto count = static_cast<std::size_t>(std::count(nodes_.begin(), nodes_.end(), true));
    auto text = count == 0 ? "no named node"
                           : fmt::format("{} of {}", Value(count).text(0), counted(nodes_.size(), "node"));
    if (span_.start <= span_.end) {
        // Beside real dates, 1970 is a clock that was not set.
        const auto first = isOffset(span_.end) ? displayDate(span_.start)
                                               : displayZoneAt(span_.start).format("%Y-%m-%d", span_.start);
        text += ", " + first + (first == displayDate(span_.end) ? "" : " to " + displayDate(span_.end));
    }
    return any_ ? text : "";
}

} // namespace faultline
