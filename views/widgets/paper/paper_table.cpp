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

constexpr double paperPadding = 4.5;
constexpr double markWidth = 10;

struct PaperColumn {
    /// The heading is the first cell.
    std::vector<std::pair<QString, Tone>> cells;
    bool numeric = false;
    bool isBold = false;
    double width = 0;
    /// The part of the width, at its right, that only parts it from the next column.
    double gutter = 0;
};

struct PaperTypes {
    Flow::Type head;
    Flow::Type body;
    /// For a column of nodes.
    Flow::Type nodes;
    /// Above and below a row.
    double padding;
};

/// Columns with nothing in them are left out.
std::vector<PaperColumn> paperColumns(const Table& table, const PaperTypes& types) {
    std::vector<PaperColumn> columns;
    // Lines are wrapped by the letters' design widths, which may be a little more than those on a screen.
    constexpr double slack = 3;
    for (const auto& column : table.columns) {
        // A sparkline cannot be wrapped, and prints as a black bar.
        if (column.look == Column::Look::sparkline) {
            continue;
        }
        PaperColumn cells{{{qs(column.title), Tone::plain}}};
        cells.isBold = column.key == "nodes";
        const QFontMetricsF metrics((cells.isBold ? types.nodes : types.body).font);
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
            cells.width =
                std::max(widest, QFontMetricsF(types.head.font).horizontalAdvance(qs(column.title))) +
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
    for (auto& column : columns) {
        const double spare = room / static_cast<double>(columns.size());
        column.width += spare;
        column.gutter = column.numeric && &column != &columns.back() ? spare * 0.75 : 0;
    }
}

class PaperRow {
public:
    PaperRow(const std::vector<PaperColumn>& columns, std::size_t row, const PaperTypes& types)
        : columns_(&columns), row_(row), types_(&types) {
        for (const auto& column : columns) {
            const auto& type = typeOf(column);
            const auto& [text, tone] = column.cells[row];
            lines_.push_back(
                type.wrap(text, column.width - (2 * paperPadding) - (tone == Tone::plain ? 0 : markWidth)));
            height = std::max(height, (static_cast<double>(lines_.back().size()) * type.lineHeight) +
                                          (2 * types.padding));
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
            auto inside = place.adjusted(paperPadding, types_->padding, -paperPadding - column.gutter, 0);
            if (const auto tone = column.cells[row_].second; tone != Tone::plain) {
                flow.mark(inside.topLeft() + QPointF(3, typeOf(column).lineHeight / 2), 6, tone);
                inside.setLeft(inside.left() + markWidth);
            }
            flow.write(inside, lines_[at], typeOf(column), column.numeric ? Qt::AlignRight : Qt::AlignLeft);
            place.translate(column.width, 0);
        }
    }

    double height = 0;

private:
    const Flow::Type& typeOf(const PaperColumn& column) const {
        return row_ == 0 ? types_->head : (column.isBold ? types_->nodes : types_->body);
    }

    const std::vector<PaperColumn>* columns_;
    std::size_t row_;
    const PaperTypes* types_;
    std::vector<QStringList> lines_;
};

} // namespace

void layOutTable(Flow& flow, const Table& table, bool roomy) {
    const auto& theme = plots::Colours::light();
    const int pixels = roomy ? 10 : 9;
    const PaperTypes types{{9, theme.soft, QFont::DemiBold},
                           {pixels, theme.ink},
                           {pixels, theme.ink, roomy ? QFont::DemiBold : QFont::Normal},
                           roomy ? 4.0 : 2.0};
    auto columns = paperColumns(table, types);
    fitColumns(columns);
    const PaperRow heading(columns, 0, types);
    for (std::size_t at = 1; at <= table.rows && !columns.empty(); ++at) {
        const PaperRow row(columns, at, types);
        if (flow.need(row.height + (at == 1 ? heading.height : 0)) || at == 1) {
            heading.put(flow);
        }
        row.put(flow);
    }
}

} // namespace faultline::views
