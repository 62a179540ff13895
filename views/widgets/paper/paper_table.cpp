#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/report/writers/terminal.h"
#include "views/plots/colours.h"
#include "views/plots/qt_text.h"
#include "views/widgets/paper/flow.h"

#include <QFontMetricsF>

#include <algorithm>
#include <cmath>

namespace faultline::views {
namespace {

constexpr double paperPadding = 4;
constexpr double markWidth = 10;

struct PaperColumn {
    /// The heading is the first cell.
    std::vector<std::pair<QString, Tone>> cells;
    bool numeric = false;
    double width = 0;
};

/// Columns with nothing in them are left out.
std::vector<PaperColumn> paperColumns(const Table& table, const Flow::Type& head, const Flow::Type& body) {
    std::vector<PaperColumn> columns;
    const QFontMetricsF metrics(body.font);
    // Lines are wrapped by the letters' design widths, which may be a little more than those on a screen.
    constexpr double slack = 3;
    for (const auto& column : table.columns) {
        // A sparkline cannot be wrapped, and prints as a black bar.
        if (column.look == Column::Look::sparkline) {
            continue;
        }
        PaperColumn cells{{{qs(column.title), Tone::plain}}};
        double widest = 0;
        for (std::size_t row = 0; row < table.rows; ++row) {
            const auto value = column.cell(row);
            const auto* term = value.as<Term>();
            const auto& [text, tone] =
                cells.cells.emplace_back(qs(printable(shortened(value.text(column.decimals), 400))),
                                         term != nullptr ? term->tone : Tone::plain);
            cells.numeric = cells.numeric || value.number();
            widest =
                std::max(widest, metrics.horizontalAdvance(text) + (tone == Tone::plain ? 0 : markWidth));
        }
        if (widest > 0) {
            cells.width = std::max(widest, QFontMetricsF(head.font).horizontalAdvance(qs(column.title))) +
                          (2 * paperPadding) + slack;
            columns.push_back(std::move(cells));
        }
    }
    return columns;
}

/// The narrow columns keep their widths. The wide ones share the rest, by the square roots of what they want.
void fitColumns(std::vector<PaperColumn>& columns) {
    static constexpr double narrow = 70;
    const auto claimOf = [](const PaperColumn& column) { return std::sqrt(std::max(column.width, narrow)); };
    auto byWidth = mapped(columns, [](PaperColumn& column) { return &column; });
    double claims = sumOf(columns, claimOf);
    std::ranges::stable_sort(byWidth, {}, &PaperColumn::width);
    double room = Flow::width;
    for (std::size_t at = 0; at < byWidth.size(); ++at) {
        auto& column = *byWidth[at];
        const double claim = claimOf(column);
        const double least = std::min(narrow, room / static_cast<double>(byWidth.size() - at));
        column.width = std::min(column.width, std::max(room * claim / claims, least));
        room -= column.width;
        claims -= claim;
    }
    std::ranges::for_each(
        columns, [&](PaperColumn& column) { column.width += room / static_cast<double>(columns.size()); });
}

class PaperRow {
public:
    PaperRow(const std::vector<PaperColumn>& columns, std::size_t row, const Flow::Type& type)
        : columns_(&columns), row_(row), type_(&type) {
        for (const auto& column : columns) {
            const auto& [text, tone] = column.cells[row];
            lines_.push_back(
                type.wrap(text, column.width - (2 * paperPadding) - (tone == Tone::plain ? 0 : markWidth)));
            height = std::max(height, (static_cast<double>(lines_.back().size()) * type.lineHeight) + 4);
        }
    }

    void put(Flow& flow) const {
        const auto& theme = plots::Colours::light();
        auto place = flow.take(height);
        flow.fill(row_ == 0 ? place : QRectF(place.left(), place.bottom() - 0.5, place.width(), 0.5),
                  row_ == 0 ? theme.window : theme.rule);
        for (std::size_t at = 0; at < columns_->size(); ++at) {
            const auto& column = (*columns_)[at];
            place.setWidth(column.width);
            auto inside = place.adjusted(paperPadding, 2, -paperPadding, 0);
            if (const auto tone = column.cells[row_].second; tone != Tone::plain) {
                flow.mark(inside.topLeft() + QPointF(3, type_->lineHeight / 2), 6, tone);
                inside.setLeft(inside.left() + markWidth);
            }
            flow.write(inside, lines_[at], *type_, column.numeric ? Qt::AlignRight : Qt::AlignLeft);
            place.translate(column.width, 0);
        }
    }

    double height = 0;

private:
    const std::vector<PaperColumn>* columns_;
    std::size_t row_;
    const Flow::Type* type_;
    std::vector<QStringList> lines_;
};

} // namespace

void layOutTable(Flow& flow, const Table& table) {
    const auto& theme = plots::Colours::light();
    const Flow::Type head(9, theme.soft, QFont::DemiBold);
    const Flow::Type body(9, theme.ink);
    auto columns = paperColumns(table, head, body);
    fitColumns(columns);
    const PaperRow heading(columns, 0, head);
    for (std::size_t at = 1; at <= table.rows && !columns.empty(); ++at) {
        const PaperRow row(columns, at, body);
        if (flow.need(row.height + (at == 1 ? heading.height : 0)) || at == 1) {
            heading.put(flow);
        }
        row.put(flow);
    }
}

} // namespace faultline::views
