#pragma once

#include "views/plots/drawing.h"

class QCPAxis;
class QFontMetrics;

namespace faultline::plots {

/// A symmetric grid. The two axes are hidden, and serve to zoom and pan it: member N lies from N to N + 1.
class MatrixDrawing : public Drawing {
public:
    MatrixDrawing(const Matrix& matrix, QCPAxis& x, QCPAxis& y) : matrix_(&matrix), x_(&x), y_(&y) {}

    /// The room that the members' names need at the left.
    static int labelWidth(const Matrix& matrix, const QFontMetrics& metrics);

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override;
    std::optional<Item> itemAt(QPoint position) const override;
    std::optional<QPoint> positionOf(Ref ref) const override;

private:
    QRectF placeOf(std::size_t row, std::size_t column) const;
    void drawAsPixels(QCPPainter& painter, const QRect& area, const Colours& colours) const;
    void drawAsCells(QCPPainter& painter, const QRect& area, const Colours& colours) const;
    void drawLabels(QCPPainter& painter, const QRect& area, const Look& look) const;
    void drawRules(QCPPainter& painter, const Look& look) const;

    const Matrix* matrix_;
    QCPAxis* x_;
    QCPAxis* y_;
};

} // namespace faultline::plots
