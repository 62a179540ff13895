#include "views/plots/time_mouse.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "views/plots/plot.h"
#include "views/plots/qt_text.h"

#include <fmt/format.h>

namespace faultline::plots {

TimeMouse::TimeMouse(Plot& plot, TimeAxis& axis) : QObject(&plot), plot_(&plot), axis_(&axis) {
    plot.installEventFilter(this);
}

bool TimeMouse::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Leave || event->type() == QEvent::Hide) {
        axis_->setCrosshair(std::nullopt);
        return false;
    }
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    if ((mouse == nullptr && event->type() != QEvent::Wheel) || !plot_->sharesTime()) {
        return false;
    }
    switch (event->type()) {
    case QEvent::Wheel: turn(dynamic_cast<QWheelEvent&>(*event)); return true;
    case QEvent::MouseMove: return mouse->buttons() == Qt::NoButton ? hover(mouse->pos()) : drag(*mouse);
    case QEvent::MouseButtonRelease: return release(*mouse);
    case QEvent::MouseButtonPress:
        if (mouse->button() == Qt::LeftButton && !mouse->modifiers().testFlag(Qt::ShiftModifier)) {
            heldAt_ = mouse->pos().x();
        } else if (mouse->button() == Qt::BackButton) {
            axis_->back();
        } else if (mouse->button() == Qt::ForwardButton) {
            axis_->forward();
        }
        return false;
    default:
        // A double click. Once the whole is on show, the next one clears the selection.
        if (!axis_->zoom()) {
            return false;
        }
        axis_->show(std::nullopt);
        return true;
    }
}

void TimeMouse::turn(const QWheelEvent& wheel) {
    constexpr double anglePerNotch = 120;
    const auto angle = wheel.angleDelta();
    if (std::abs(angle.x()) > std::abs(angle.y())) {
        axis_->panBy(-0.1 * angle.x() / anglePerNotch);
    } else if (wheel.modifiers().testFlag(Qt::ShiftModifier)) {
        axis_->panBy(-0.1 * angle.y() / anglePerNotch);
    } else {
        axis_->zoomAround(plot_->timeAt(wheel.position().x()), std::pow(0.75, angle.y() / anglePerNotch));
    }
    QToolTip::hideText();
    axis_->setCrosshair(plot_->timeAt(wheel.position().x()));
}

bool TimeMouse::hover(QPoint position) {
    constexpr std::size_t mostTold = 6;
    const auto area = plot_->axisRect()->rect();
    const bool within =
        position.x() >= area.left() && position.x() <= area.right() && position.y() >= area.top();
    axis_->setCrosshair(within ? std::optional(plot_->timeAt(position.x())) : std::nullopt);
    const auto flags = plot_->flagsAt(position);
    if (flags.empty()) {
        return false;
    }
    auto lines = mapped(firstOf(flags, mostTold), [this](std::size_t at) {
        const auto& flag = axis_->flags()[at];
        return fmt::format("{}, {}\n{}", termOf(flag.kind).label, displayTime(flag.period.start),
                           shortened(flag.explain().text(), 300));
    });
    if (flags.size() > mostTold) {
        lines.push_back(fmt::format("and {} more: zoom in to part them", flags.size() - mostTold));
    }
    plot_->setCursor(Qt::PointingHandCursor);
    QToolTip::showText(plot_->mapToGlobal(position), plainTooltip(join(lines, "\n\n")), plot_);
    return true;
}

bool TimeMouse::drag(const QMouseEvent& mouse) {
    const int x = mouse.pos().x();
    if (!heldAt_ || (!panning_ && std::abs(x - *heldAt_) < 4)) {
        return false;
    }
    if (!std::exchange(panning_, true)) {
        plot_->setCursor(Qt::ClosedHandCursor);
        QToolTip::showText(mouse.globalPosition().toPoint(),
                           axis_->zoom()
                               ? ""
                               : QObject::tr("All the time is on show. The wheel zooms in, and a drag with "
                                             "Shift selects."),
                           plot_);
    }
    axis_->pan(plot_->timeAt(*std::exchange(heldAt_, x)) - plot_->timeAt(x));
    return true;
}

bool TimeMouse::release(const QMouseEvent& mouse) {
    const bool wasHeld = std::exchange(heldAt_, std::nullopt).has_value();
    if (std::exchange(panning_, false)) {
        plot_->unsetCursor();
        return true;
    }
    const auto flags = wasHeld ? plot_->flagsAt(mouse.pos()) : std::vector<std::size_t>();
    if (!flags.empty()) {
        emit axis_->flagClicked(flags[0]);
    }
    return !flags.empty();
}

bool moveByKey(TimeAxis& axis, const QKeyEvent& key) {
    switch (key.key()) {
    case Qt::Key_W:
    case Qt::Key_Up: axis.zoomBy(0.75); return true;
    case Qt::Key_S:
    case Qt::Key_Down: axis.zoomBy(1 / 0.75); return true;
    case Qt::Key_A:
    case Qt::Key_Left: axis.panBy(-0.1); return true;
    case Qt::Key_D:
    case Qt::Key_Right: axis.panBy(0.1); return true;
    default: return false;
    }
}

} // namespace faultline::plots
