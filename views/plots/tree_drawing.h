#pragma once

#include "views/plots/drawing.h"

namespace faultline::plots {

/// Draws a Tree, with a curve from each box to its parent.
class TreeDrawing : public Drawing {
public:
    explicit TreeDrawing(const Tree& tree) : tree_(&tree) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override;
    std::optional<Item> itemAt(QPoint position) const override;
    std::optional<QPoint> positionOf(Ref ref) const override;

private:
    void layOut(const QRect& area);

    const Tree* tree_;
    /// By row, then box.
    std::vector<std::vector<QRectF>> places_;
};

} // namespace faultline::plots
