#pragma once

#include "views/plots/drawing.h"

class QCPAxis;
class QPen;

namespace faultline::plots {

/// Points, bars and lines between two axes, and the guides across them.
class ChartDrawing : public Drawing {
public:
    ChartDrawing(const Chart& chart, QCPAxis& x, QCPAxis& y) : chart_(&chart), x_(&x), y_(&y) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override;
    std::optional<Item> itemAt(QPoint position) const override;
    /// The bars within the rectangle's x range, whatever their height.
    std::vector<Item> itemsIn(const QRect& swept) const override;
    std::optional<QPoint> positionOf(Ref ref) const override;

    /// The nearest draggable guide within a few pixels; null if there is none.
    const Guide* guideAt(QPoint position) const;
    double pixelOf(const Guide& guide) const;

private:
    QPointF pixelOf(const Series& series, const Point& point) const;
    QRectF barOf(const Series& series, const Point& point) const;
    void drawPoints(QCPPainter& painter, const QRect& area, const Series& series, const QColor& colour) const;
    void drawRug(QCPPainter& painter, const QRect& area, const Series& series, const QColor& colour) const;
    void drawLine(QCPPainter& painter, const Series& series, const QPen& pen) const;
    void drawBand(QCPPainter& painter, const Series& series, const QColor& colour) const;
    void drawHighlights(QCPPainter& painter, const Look& look) const;
    void drawGuides(QCPPainter& painter, const QRect& area, const Look& look) const;

    const Chart* chart_;
    QCPAxis* x_;
    QCPAxis* y_;
};

/// Sets an axis's scale, ticks, label and range.
void configureAxis(QCPAxis& axis, const Axis& wanted);

} // namespace faultline::plots
