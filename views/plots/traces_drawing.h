#pragma once

#include "views/plots/drawing.h"

class QCPAxis;

namespace faultline::plots {

/// Lanes of series over time. Each column of pixels spans the least and the greatest value under it.
class TracesDrawing : public Drawing {
public:
    /// The width of the lanes' scales, at the left.
    static constexpr int scaleWidth = 52;

    TracesDrawing(const Traces& traces, QCPAxis& x) : content_(traces.content.get()), x_(&x) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override;
    std::optional<Item> itemAt(QPoint position) const override;
    std::optional<QPoint> positionOf(Ref ref) const override;

private:
    QRect laneArea(std::size_t lane) const;
    QRect stripArea() const;
    void drawLane(QCPPainter& painter, std::size_t at, const Colours& colours) const;
    void drawStrip(QCPPainter& painter, const Colours& colours) const;
    void drawMarks(QCPPainter& painter, const Look& look) const;

    const Traces::Content* content_;
    QCPAxis* x_;
};

} // namespace faultline::plots
