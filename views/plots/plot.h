#pragma once

#include "views/plots/drawing.h"
#include "views/plots/header.h"
#include "views/plots/time_axis.h"
#include "views/plots/time_marks.h"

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

    /// From now on, a figure with time along it shows the period of `axis`, its flags and its crosshair.
    void shareTime(TimeAxis& axis);
    bool sharesTime() const;
    Time timeAt(double x) const { return timeFromSeconds(xAxis->pixelToCoord(x)); }
    /// Their places in TimeAxis::flags().
    std::vector<std::size_t> flagsAt(QPoint position) const;
    const Header& header() const { return header_; }

    const Figure& figure() const { return figure_; }
    /// Null when the figure has nothing to draw.
    const Drawing* drawing() const { return drawing_.get(); }
    /// Null unless the figure is a chart.
    const Chart* chart() const { return drawing_ ? std::get_if<Chart>(&figure_.body) : nullptr; }

    /// Replots when it is next painted, so that several changes cost one replot and a hidden plot none.
    void invalidate();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void updateLayout() override;

private:
    class Body;
    std::optional<std::pair<Axis, Axis>> wantedAxes() const;
    int leftMargin() const;
    void followTime();
    std::span<const AxisFlag> flags() const;
    void drawSelection(QCPPainter& painter, const QRect& area) const;

    Figure figure_;
    Header header_;
    TimeAxis* time_ = nullptr;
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
