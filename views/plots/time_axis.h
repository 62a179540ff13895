#pragma once

#include "core/present/figure.h"

#include <QObject>

namespace faultline::plots {

/// The one axis of time that all plots of a window share: the period on show with its history, the crosshair
/// and the flags. It only looks: no filter and no result follows it.
class TimeAxis : public QObject {
    Q_OBJECT

public:
    /// Absent while the case has no time.
    std::optional<Period> whole() const { return whole_; }
    std::optional<Period> shown() const { return zoom_ ? zoom_ : whole_; }
    /// Absent while the whole is on show.
    std::optional<Period> zoom() const { return zoom_; }
    void setWhole(std::optional<Period> whole);
    /// For another case: forgets the history.
    void reset(std::optional<Period> zoom);

    /// One step of the history. With no period, it shows the whole.
    void show(std::optional<Period> period);
    /// As show(), with a margin on both sides.
    void frame(const Period& period);
    /// These two stop at the ends of the case. Those that come in quick succession are one step.
    void zoomAround(Time fixed, double factor);
    void pan(Duration step);
    /// For keys and buttons.
    void zoomBy(double factor);
    void panBy(double shareOfWidth);

    bool canGoBack() const { return !earlier_.empty(); }
    bool canGoForward() const { return !later_.empty(); }
    void back();
    void forward();

    std::optional<Time> crosshair() const { return crosshair_; }
    void setCrosshair(std::optional<Time> time);
    const std::vector<AxisFlag>& flags() const { return flags_; }
    void setFlags(std::vector<AxisFlag> flags);

signals:
    /// The period on show may be another.
    void moved();
    void wholeChanged();
    void crosshairMoved();
    void flagsChanged();
    /// With its place in flags().
    void flagClicked(std::size_t flag);

private:
    using Steps = std::vector<std::optional<Period>>;
    void moveTo(Time start, Duration length);
    void step(Steps& from, Steps& to);

    std::optional<Period> whole_;
    std::optional<Period> zoom_;
    Steps earlier_;
    Steps later_;
    /// Until when a zoom or a pan continues the last step.
    std::chrono::steady_clock::time_point stepOpenUntil_;
    std::optional<Time> crosshair_;
    std::vector<AxisFlag> flags_;
};

} // namespace faultline::plots
