#pragma once

#include "views/plots/drawing.h"

#include <QRectF>

namespace faultline::plots {

class GridDrawing : public Drawing {
public:
    explicit GridDrawing(const Grid& grid) : grid_(&grid) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override;
    std::optional<Item> itemAt(QPoint position) const override;
    std::vector<Item> itemsIn(const QRect& swept) const override;
    std::optional<QPoint> positionOfKey(std::uint32_t key) const override { return placeOf(key).center(); }

private:
    QRect placeOf(std::size_t cell) const;

    const Grid* grid_;
    /// The area of the cells in the last draw().
    QRectF cells_;
};

/// Fills `box` as strongly as the cell's count, and writes the count in it if there is room.
void drawCount(QPainter& painter, const QRect& box, const Cell& cell, const Colours& colours);

} // namespace faultline::plots
