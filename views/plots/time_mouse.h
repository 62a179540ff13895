#pragma once

#include <QObject>
#include <QPoint>

#include <optional>

class QKeyEvent;
class QMouseEvent;
class QWheelEvent;

namespace faultline::plots {

class Plot;
class TimeAxis;

/// Moves the shared axis from one plot: the wheel zooms, a drag pans, and the crosshair follows the mouse.
/// It leaves clicks, and drags with Shift, to the plot's view.
class TimeMouse : public QObject {
public:
    TimeMouse(Plot& plot, TimeAxis& axis);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void turn(const QWheelEvent& wheel);
    bool hover(QPoint position);
    bool drag(const QMouseEvent& mouse);
    bool release(const QMouseEvent& mouse);

    Plot* plot_;
    TimeAxis* axis_;
    /// Where the mouse was at the last step of a pan.
    std::optional<int> heldAt_;
    bool panning_ = false;
};

/// W and S zoom, and A and D pan, as do the arrows. False for any other key.
bool moveByKey(TimeAxis& axis, const QKeyEvent& key);

} // namespace faultline::plots
