#pragma once

#include "views/plots/drawing.h"

class QCPAxis;
class QFontMetrics;

namespace faultline::plots {

/// The base of drawings that have a row for each node, or for each run of nodes, along a time axis.
class RowsDrawing : public Drawing {
public:
    RowsDrawing(std::span<const NodeRow> rows, QCPAxis& x) : rows_(rows), x_(&x) {}

    static int labelWidth(std::span<const NodeRow> rows, const QFontMetrics& metrics);

    std::optional<QPoint> positionOf(Ref ref) const override;
    std::vector<NodeId> nodesBetween(int top, int bottom) const override;

protected:
    const QCPAxis& axis() const { return *x_; }
    std::size_t rowAt(int y) const;
    double topOf(std::size_t row) const;
    /// Draws the labels, the rules between blocks, and the highlights.
    void drawRows(QCPPainter& painter, const QRect& area, const Look& look, const QColor& rule) const;

private:
    std::span<const NodeRow> rows_;
    QCPAxis* x_;
};

} // namespace faultline::plots
