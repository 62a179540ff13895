#pragma once

#include "views/plots/drawing.h"

#include <qcustomplot.h>

namespace faultline::plots {

/// The QCustomPlot that shows a figure. Private to this folder, since its header is slow to compile.
class Plot : public QCustomPlot {
public:
    explicit Plot(QWidget* parent = nullptr);

    /// With `holdAxes`, as during a drag, the axes stay as they are.
    void setFigure(Figure figure, bool holdAxes = false);
    void setColours(const Colours& colours);
    void setHighlighted(std::vector<Ref> refs);
    void setActiveHandle(std::string handle);
    /// The rectangle that the mouse is dragging out.
    void setSweep(std::optional<QRect> sweep);
    /// For a thin strip: hides the axis labels, whose information the title must give.
    void setCompact(bool compact) { compact_ = compact; }
    void resetZoom();
    bool zooms() const { return axes_.has_value(); }

    const Figure& figure() const { return figure_; }
    /// Null when the figure has nothing to draw.
    const Drawing* drawing() const { return drawing_.get(); }
    /// Null unless the figure is a chart.
    const Chart* chart() const { return drawing_ ? std::get_if<Chart>(&figure_.body) : nullptr; }

    /// Replots when it is next painted, so that several changes cost one replot and a hidden plot none.
    void invalidate();

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    class Body;
    std::optional<std::pair<Axis, Axis>> wantedAxes() const;
    void drawHeader(QCPPainter& painter) const;
    void drawSelection(QCPPainter& painter, const QRect& area) const;

    Figure figure_;
    std::unique_ptr<Drawing> drawing_;
    std::optional<std::pair<Axis, Axis>> axes_;
    const Colours* colours_ = &Colours::light();
    std::vector<Ref> highlighted_;
    std::string activeHandle_;
    std::optional<QRect> sweep_;
    bool compact_ = false;
    bool stale_ = true;
};

} // namespace faultline::plots
