#include "views/plots/rows_drawing.h"

#include "core/base/ranges.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

#include <set>

namespace faultline::plots {

int labelRoom(const QCPAxis& x) {
    return x.axisRect()->margins().left() - 8;
}

RowsDrawing::RowsDrawing(std::span<const NodeRow> rows, std::span<const std::size_t> weights, QCPAxis& x)
    : rows_(rows),
      isEachNamed_(std::ranges::none_of(rows, [](const NodeRow& row) { return row.label.empty(); })),
      labelOrder_(sortedIndexes(rows.size(), std::greater(),
                                [&](std::size_t row) { return isEachNamed_ ? weights[row] : 0; })),
      x_(&x) {}

int RowsDrawing::labelWidth(std::span<const NodeRow> rows, const QFontMetrics& metrics) {
    const auto longest = std::ranges::max_element(rows, {}, [](const auto& row) { return row.label.size(); });
    return longest == rows.end() ? 0 : metrics.horizontalAdvance(qs(longest->label)) + 14;
}

double RowsDrawing::topOf(std::size_t row) const {
    const auto area = x_->axisRect()->rect();
    return area.top() + (area.height() * static_cast<double>(row) / static_cast<double>(rows_.size()));
}

std::size_t RowsDrawing::rowAt(int y) const {
    const auto area = x_->axisRect()->rect();
    return static_cast<std::size_t>(std::clamp(y - area.top(), 0, area.height() - 1)) * rows_.size() /
           static_cast<std::size_t>(area.height());
}

void RowsDrawing::drawRows(QCPPainter& painter, const QRect& area, const Look& look,
                           const QColor& rule) const {
    constexpr double leastBlockHeight = 6;
    const auto blocks = std::ranges::count_if(rows_, &NodeRow::startsBlock) + 1;
    const bool ruled = area.height() >= leastBlockHeight * static_cast<double>(blocks);
    const auto accent = look.colours->of(Tone::accent);
    std::vector<std::size_t> highlighted;
    for (std::size_t at = 0; at < rows_.size(); ++at) {
        const auto& row = rows_[at];
        const QRectF band(QPointF(area.left(), topOf(at)), QPointF(area.right() + 1, topOf(at + 1)));
        if (row.startsBlock && ruled) {
            painter.fillRect(QRectF(band.left(), std::floor(band.top()), band.width(), 1), rule);
        }
        if (std::ranges::any_of(row.nodes, [&](NodeId node) { return look.highlights(node); })) {
            highlighted.push_back(at);
            // Beside the row, since a frame would hide one that is a pixel high.
            painter.fillRect(QRectF(band.right() + 2, band.top() - 1, 5, band.height() + 2), accent);
            painter.fillRect(band, QColor(accent.red(), accent.green(), accent.blue(), 36));
        }
    }
    drawLabels(painter, area, look, isEachNamed_ ? highlighted : std::vector<std::size_t>());
}

void RowsDrawing::drawLabels(QCPPainter& painter, const QRect& area, const Look& look,
                             std::span<const std::size_t> highlighted) const {
    constexpr double textHeight = 12;
    const int width = labelRoom(*x_);
    const double height = topOf(1) - topOf(0);
    std::set<double> taken;
    const auto draw = [&](std::size_t row, const QColor& ink) {
        const double top =
            isEachNamed_ || height > textHeight ? topOf(row) + ((height - textHeight) / 2) : topOf(row) - 1;
        if (const auto next = taken.upper_bound(top - textHeight);
            rows_[row].label.empty() || (next != taken.end() && *next < top + textHeight) ||
            (!isEachNamed_ && top + textHeight > area.bottom() + 4)) {
            return;
        }
        taken.insert(top);
        painter.setPen(ink);
        painter.drawText(QRectF(area.left() - width, top, width - 5, textHeight),
                         Qt::AlignRight | Qt::AlignVCenter,
                         painter.fontMetrics().elidedText(qs(rows_[row].label), Qt::ElideMiddle, width - 5));
        // The label is higher than its row, so a tick says which row is meant.
        if (isEachNamed_ && height < textHeight) {
            painter.fillRect(QRectF(area.left() - 4, std::floor(top + (textHeight / 2)), 4, 1), ink);
        }
    };
    std::ranges::for_each(highlighted, [&](std::size_t row) { draw(row, look.colours->of(Tone::accent)); });
    std::ranges::for_each(labelOrder_, [&](std::size_t row) { draw(row, look.colours->soft); });
}

std::optional<QPoint> RowsDrawing::positionOf(Ref ref) const {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (std::ranges::count(rows_[row].nodes, ref, [](NodeId node) { return Ref(node); }) > 0) {
            return QPoint(x_->axisRect()->center().x(), static_cast<int>((topOf(row) + topOf(row + 1)) / 2));
        }
    }
    return std::nullopt;
}

std::vector<NodeId> RowsDrawing::nodesBetween(int top, int bottom) const {
    const auto first = rowAt(top);
    const auto last = bottom >= x_->axisRect()->bottom() ? rows_.size() - 1 : rowAt(bottom);
    std::vector<NodeId> nodes;
    for (auto row = first; row <= last && last - first + 1 < rows_.size(); ++row) {
        nodes.insert(nodes.end(), rows_[row].nodes.begin(), rows_[row].nodes.end());
    }
    return nodes;
}

} // namespace faultline::plots
