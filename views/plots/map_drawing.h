#pragma once

#include "views/plots/drawing.h"

class QFontMetrics;

namespace faultline::plots {

/// Draws a CellMap, in the number of side-by-side panels that makes the cells largest.
class MapDrawing : public Drawing {
public:
    explicit MapDrawing(const CellMap& map) : map_(&map) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override;
    std::optional<Item> itemAt(QPoint position) const override;
    std::vector<Item> itemsIn(const QRect& swept) const override;
    std::optional<QPoint> positionOf(Ref ref) const override;

private:
    struct Layout {
        QPointF origin;
        /// A longer row wraps.
        int lineLength = 1;
        int linesPerPanel = 1;
        double labelWidth = 0;
        QSizeF cell;

        double panelWidth() const { return labelWidth + (cell.width() * (lineLength + 1)); }
        QRectF place(int line, int column) const;
    };
    void layOut(const QRect& area, const QFontMetrics& metrics);
    void drawLabels(QCPPainter& painter, const Look& look) const;

    /// Calls `visit` with each cell and its place.
    template <typename Visitor>
    void forEachCell(Visitor visit) const;

    const CellMap* map_;
    Layout layout_;
    std::vector<int> firstLines_;
};

} // namespace faultline::plots
