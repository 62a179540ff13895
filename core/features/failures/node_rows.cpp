// Finds one node's lines near a time, also where only some of its rows are listed.
#include "core/base/parallel.h"
#include "core/features/failures/survey_steps.h"
#include "core/logstore/templates/shape.h"

namespace faultline::failures {
namespace {

/// The rows of the node within `range`, from the listed one at `at` up to the next that is listed.
std::vector<LogRow> rowsFrom(const Activity& activity, NodeId node, std::size_t at, RowRange range) {
    const auto& log = *activity.log;
    const auto& listed = activity.cadence(node).rows;
    const auto reach =
        at + 1 < listed.size() ? std::min(activity.rowSpacing, listed[at + 1] - listed[at]) : 1;
    const auto first = std::max(range.first, listed[at]);
    std::vector<LogRow> rows;
    for (const auto block : log.blocks({first, std::max(first, std::min(range.last, listed[at] + reach))})) {
        for (const auto row : block.rows()) {
            if (row == listed[at] || (block.node(row) == node && showsLife(log, log.kind(row)) &&
                                      !std::ranges::binary_search(activity.neverListed, row))) {
                rows.push_back(row);
            }
        }
    }
    return rows;
}

} // namespace

bool showsLife(const Log& log, const LineKind& kind) {
    return kind.isMessageOfSystem() && templates::programOf(log.shapes[kind.shape]) != "sel";
}

std::vector<LogRow> Activity::linesBefore(NodeId node, Time time, Duration reach, std::size_t count) const {
    const auto& listed = cadence(node).rows;
    if (rowSpacing == 1) {
        return log->within(listed, {time - reach, time}, count);
    }
    const auto range = log->between(time - reach, time);
    std::vector<LogRow> rows;
    for (auto at = listed.countLeading([&](LogRow row) { return row < range.last; });
         at > 0 && rows.size() < count;) {
        const auto some = rowsFrom(*this, node, --at, range);
        rows.insert(rows.end(), some.rbegin(), some.rend());
        at = listed[at] <= range.first ? 0 : at;
    }
    rows.resize(std::min(rows.size(), count));
    std::ranges::reverse(rows);
    return rows;
}

std::optional<LogRow> Activity::lineAfter(NodeId node, Time time) const {
    const auto& listed = cadence(node).rows;
    const auto next = listed.countLeading([&](LogRow row) { return log->clockTime(row) <= time; });
    if (next == listed.size()) {
        return std::nullopt;
    }
    const auto between =
        rowSpacing == 1 || next == 0
            ? std::vector<LogRow>()
            : rowsFrom(*this, node, next - 1, log->between(time + Duration(1), std::nullopt));
    return between.empty() ? listed[next] : between[0];
}

void thinOutRows(Activity& activity, LogRow spacing) {
    activity.rowSpacing = spacing;
    activity.neverListed = activity.strays;
    for (const auto& report : activity.reports) {
        if (activity.log->node(report.row) == report.node) {
            activity.neverListed.push_back(report.row);
        }
    }
    std::ranges::sort(activity.neverListed);
    parallelFor(activity.cadences.size(), [&](std::size_t node) {
        auto& listed = activity.cadences[node].rows;
        std::vector<LogRow> kept;
        for (const auto row : listed.all()) {
            if (kept.empty() || row - kept.back() >= spacing || row == listed.back()) {
                kept.push_back(row);
            }
        }
        listed = RowList(kept);
    });
}

} // namespace faultline::failures
