#pragma once

#include "views/plots/drawing.h"

class QCPAxis;
class QFontMetrics;

namespace faultline::plots {

/// The base of drawings that have a row for each node, or for each run of nodes, along a time axis.
class RowsDrawing : public Drawing {
public:
    /// `weights` has an entry for each row. Where not all labels fit, the heaviest rows keep theirs.
    RowsDrawing(std::span<const NodeRow> rows, std::span<const std::size_t> weights, QCPAxis& x);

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
    void drawLabels(QCPPainter& painter, const QRect& area, const Look& look,
                    std::span<const std::size_t> highlighted) const;

    std::span<const NodeRow> rows_;
    /// Each row has a label of its own, where otherwise a label starts a block.
    bool isEachNamed_;
    /// The heaviest first.
    std::vector<std::size_t> labelOrder_;
    QCPAxis* x_;
};

} // namespace faultline::plots
