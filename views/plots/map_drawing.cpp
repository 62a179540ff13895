#include "core/base/ranges.h"
#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

constexpr int longestLine = 40;
constexpr double smallestLabelledCell = 4.5;
constexpr double leastLabelSpacing = 8.5;
constexpr int widestLabel = 76;

QRect snapped(const QRectF& place) {
    const int gap = place.height() >= 5 ? 1 : 0;
    const QPoint from(static_cast<int>(place.left()), static_cast<int>(place.top()));
    const QPoint to(static_cast<int>(place.right()), static_cast<int>(place.bottom()));
    return {from, QSize(std::max(1, to.x() - from.x() - gap), std::max(1, to.y() - from.y() - gap))};
}

/// Draws a CellMap, in the number of side-by-side panels that makes the cells largest.
class MapDrawing : public Drawing {
public:
    explicit MapDrawing(const CellMap& map) : map_(&map) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        layOut(area, painter.fontMetrics());
        drawLabels(painter, look);
        const auto& colours = *look.colours;
        std::array<QColor, 7> fills;
        for (std::size_t tone = 0; tone < fills.size(); ++tone) {
            fills.at(tone) = colours.fill(idAt<Tone>(tone));
        }

        const double size = std::min(layout_.cell.width(), layout_.cell.height());
        std::vector<QRect> bad;
        std::vector<QRect> chosen;
        forEachCell([&](const Cell& cell, const QRectF& place) {
            const auto box = snapped(place);
            painter.fillRect(box, fills.at(indexOf(cell.tone)));
            if (cell.count > 0) {
                drawCount(painter, box, cell, colours);
            } else if (size >= 8 && cell.tone != Tone::good) {
                drawMark(painter, QRectF(box).center(), size * 0.5, cell.tone,
                         cell.tone == Tone::unknown ? colours.soft : colours.surface);
            } else if (size < 4 && cell.tone == Tone::bad && bad.size() < 200) {
                bad.push_back(box);
            }
            if (look.highlights(cell.item.ref)) {
                chosen.push_back(box);
            }
        });
        // Among thousands of tiny cells, the few bad ones are drawn larger so that they can be found.
        for (const auto& box : bad) {
            painter.fillRect(box.adjusted(-1, -1, 1, 1), fills[indexOf(Tone::bad)]);
        }
        painter.setPen(QPen(colours.ink, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.setBrush(Qt::NoBrush);
        for (const auto& box : chosen) {
            painter.drawRect(size < 6 ? box.adjusted(-3, -3, 3, 3) : box);
        }
    }

    std::optional<Item> itemAt(QPoint position) const override {
        const QPointF centre = QPointF(position) + QPointF(0.5, 0.5);
        std::optional<Item> found;
        forEachCell([&](const Cell& cell, const QRectF& place) {
            found = place.contains(centre) ? cell.item : found;
        });
        for (std::size_t row = 0; row < firstLines_.size() && !found; ++row) {
            const auto first = layout_.place(firstLines_[row], 0);
            if (map_->rows[row].ref &&
                first.adjusted(-layout_.labelWidth, 0, -first.width(), 0).contains(centre)) {
                found = Item{map_->rows[row].ref, Item::noKey};
            }
        }
        return found;
    }

    std::vector<Item> itemsIn(const QRect& swept) const override {
        std::vector<Item> items;
        forEachCell([&](const Cell& cell, const QRectF& place) {
            if (place.intersects(swept)) {
                items.push_back(cell.item);
            }
        });
        return items;
    }

    std::optional<QPoint> positionOf(Ref ref) const override {
        std::optional<QPoint> found;
        forEachCell([&](const Cell& cell, const QRectF& place) {
            found = cell.item.ref == ref ? snapped(place).center() : found;
        });
        return found;
    }

private:
    struct Layout {
        QPointF origin;
        /// A longer row wraps.
        int lineLength = 1;
        int linesPerPanel = 1;
        double labelWidth = 0;
        QSizeF cell;

        double panelWidth() const { return labelWidth + (cell.width() * (lineLength + 1)); }
        QRectF place(int line, int column) const {
            const int panel = line / linesPerPanel;
            return {origin + QPointF((panel * panelWidth()) + labelWidth + (column * cell.width()),
                                     (line % linesPerPanel) * cell.height()),
                    cell};
        }
    };

    void layOut(const QRect& area, const QFontMetrics& metrics) {
        const double largestCell = std::max(24.0, std::min(area.width(), area.height()) / 10.0);
        Layout trial{area.topLeft()};
        for (const auto& row : map_->rows) {
            trial.lineLength = std::clamp(static_cast<int>(row.cells.size()), trial.lineLength, longestLine);
        }
        int lines = 0;
        firstLines_.clear();
        for (const auto& row : map_->rows) {
            firstLines_.push_back(lines);
            lines += (static_cast<int>(row.cells.size()) + trial.lineLength - 1) / trial.lineLength;
        }
        const auto fit = [&](int labelWidth) {
            layout_ = trial;
            layout_.cell = {0, 0};
            trial.labelWidth = labelWidth;
            for (int panels = 1; panels <= std::min(lines, 64); ++panels) {
                trial.linesPerPanel = (lines + panels - 1) / panels;
                const double width =
                    (area.width() - (panels * labelWidth)) / ((panels * (trial.lineLength + 1.0)) - 1);
                const double height = static_cast<double>(area.height()) / trial.linesPerPanel;
                trial.cell = {std::min({width, height * 1.7, largestCell}),
                              std::min({height, width * 1.7, largestCell})};
                if (width > 0 &&
                    trial.cell.width() * trial.cell.height() > layout_.cell.width() * layout_.cell.height()) {
                    layout_ = trial;
                }
            }
            return layout_.cell.height() >= smallestLabelledCell;
        };
        if (fit(0)) {
            const int labelWidth = maxOf(map_->rows, [&](const auto& row) {
                return row.label.empty()
                           ? 0
                           : std::min(metrics.horizontalAdvance(qs(row.label)) + 7, widestLabel);
            });
            if (!fit(labelWidth)) {
                fit(0);
            }
        }
    }

    void drawLabels(QCPPainter& painter, const Look& look) const {
        for (std::size_t row = 0; row < firstLines_.size() && layout_.labelWidth > 0;
             row += layout_.cell.height() < leastLabelSpacing ? 2 : 1) {
            const auto first = layout_.place(firstLines_[row], 0);
            const QRectF place(first.left() - layout_.labelWidth, first.top() - 5, layout_.labelWidth - 5,
                               first.height() + 9);
            painter.setPen(map_->rows[row].ref && look.highlights(map_->rows[row].ref)
                               ? look.colours->of(Tone::accent)
                               : look.colours->soft);
            painter.drawText(place, Qt::AlignRight | Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(qs(map_->rows[row].label), Qt::ElideMiddle,
                                                              static_cast<int>(place.width())));
        }
    }

    /// Calls `visit` with each cell and its place.
    template <typename Visitor>
    void forEachCell(Visitor visit) const {
        for (std::size_t row = 0; row < firstLines_.size(); ++row) {
            int at = 0;
            for (const auto& cell : map_->rows[row].cells) {
                visit(cell,
                      layout_.place(firstLines_[row] + (at / layout_.lineLength), at % layout_.lineLength));
                ++at;
            }
        }
    }

    const CellMap* map_;
    Layout layout_;
    std::vector<int> firstLines_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const CellMap& map) {
    return std::make_unique<MapDrawing>(map);
}

} // namespace faultline::plots
