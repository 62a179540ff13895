#include "core/base/ranges.h"
#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

class GridDrawing : public Drawing {
public:
    explicit GridDrawing(const Grid& grid) : grid_(&grid) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        constexpr int textHeight = 13;
        const auto metrics = painter.fontMetrics();
        const int widest =
            maxOf(grid_->rows, [&](const auto& row) { return metrics.horizontalAdvance(qs(row)) + 7; });
        const int labelWidth = std::min(widest, area.width() / 3);
        // Rows that can be read matter more than the title of the columns.
        const bool titled = area.height() >= (std::ssize(grid_->rows) * 11) + (2L * textHeight);
        cells_ = area.adjusted(labelWidth, 0, 0, titled ? -2 * textHeight : -textHeight);

        painter.setPen(look.colours->soft);
        for (std::size_t row = 0; row < grid_->rows.size(); row += placeOf(0).height() < 8 ? 2 : 1) {
            const auto first = placeOf(row * grid_->columns.size());
            painter.drawText(QRect(area.left(), first.top() - 4, labelWidth - 5, first.height() + 8),
                             Qt::AlignRight | Qt::AlignVCenter,
                             metrics.elidedText(qs(grid_->rows[row]), Qt::ElideRight, labelWidth - 5));
        }
        const int foot = static_cast<int>(cells_.bottom());
        for (std::size_t column = 0; column < grid_->columns.size(); ++column) {
            auto text = qs(grid_->columns[column]);
            if (metrics.horizontalAdvance(text) > placeOf(column).width() - 2) {
                text.replace(" min", "m").remove(' ');
            }
            painter.drawText(QRect(placeOf(column).center().x() - 40, foot, 80, textHeight), Qt::AlignCenter,
                             text);
        }
        painter.drawText(QRectF(cells_.left(), foot + textHeight, cells_.width(), textHeight + 2),
                         Qt::AlignCenter, titled ? qs(grid_->label) : QString());

        for (std::size_t cell = 0; cell < grid_->cells.size(); ++cell) {
            drawCount(painter, placeOf(cell), grid_->cells[cell], *look.colours);
        }
        painter.setPen(QPen(look.colours->ink, 1.5, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(Qt::NoBrush);
        for (const auto cell : grid_->marked) {
            painter.drawRect(placeOf(cell));
        }
    }

    std::optional<Item> itemAt(QPoint position) const override {
        const auto items = itemsIn({position, QSize(1, 1)});
        return items.empty() ? std::nullopt : std::optional(items[0]);
    }

    std::vector<Item> itemsIn(const QRect& swept) const override {
        std::vector<Item> items;
        for (std::size_t cell = 0; cell < grid_->cells.size(); ++cell) {
            if (placeOf(cell).adjusted(0, 0, 1, 1).intersects(swept)) {
                items.push_back(grid_->cells[cell].item);
            }
        }
        return items;
    }

    std::optional<QPoint> positionOfKey(std::uint32_t key) const override { return placeOf(key).center(); }

private:
    QRect placeOf(std::size_t cell) const {
        const auto columns = grid_->columns.size();
        const auto corner = [&](std::size_t row, std::size_t column) {
            return QPointF(cells_.left() +
                               (cells_.width() * static_cast<double>(column) / static_cast<double>(columns)),
                           cells_.top() + (cells_.height() * static_cast<double>(row) /
                                           static_cast<double>(grid_->rows.size())))
                .toPoint();
        };
        return {corner(cell / columns, cell % columns),
                corner((cell / columns) + 1, (cell % columns) + 1) - QPoint(2, 2)};
    }

    const Grid* grid_;
    /// The area of the cells in the last draw().
    QRectF cells_;
};

} // namespace

void drawCount(QPainter& painter, const QRect& box, const Cell& cell, const Colours& colours) {
    const double strength = cell.count == 0 ? 0.07 : 0.2 + (0.8 * cell.strength);
    painter.fillRect(box, colours.wash(cell.count == 0 ? Tone::unknown : cell.tone, strength));
    if (cell.count == 0 || box.height() < 7) {
        return;
    }
    const auto text = cell.count < 10'000
                          ? QString::number(cell.count)
                          : (cell.count < 10'000'000 ? QString("%1k").arg(cell.count / 1000)
                                                     : QString("%1M").arg(cell.count / 1'000'000));
    // The largest numbers matter most, so their font shrinks before they are left out.
    constexpr int smallestText = 7;
    const auto usual = painter.font();
    auto font = usual;
    while (font.pixelSize() > smallestText && (QFontMetrics(font).horizontalAdvance(text) > box.width() ||
                                               font.pixelSize() > box.height() + 1)) {
        font.setPixelSize(font.pixelSize() - 1);
    }
    if (QFontMetrics(font).horizontalAdvance(text) <= box.width() + 1) {
        painter.setFont(font);
        painter.setPen(strength > 0.6 ? colours.surface : colours.ink);
        painter.drawText(box.adjusted(-2, -4, 2, 4), Qt::AlignCenter, text);
        painter.setFont(usual);
    }
}

std::unique_ptr<Drawing> drawingOf(const Grid& grid) {
    return std::make_unique<GridDrawing>(grid);
}

} // namespace faultline::plots
