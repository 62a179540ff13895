#include "views/plots/time_axis.h"

#include <algorithm>

namespace faultline::plots {

void TimeAxis::setWhole(std::optional<Period> whole) {
    if (std::exchange(whole_, whole) != whole) {
        emit wholeChanged();
        emit moved();
    }
}

void TimeAxis::reset(std::optional<Period> zoom) {
    earlier_.clear();
    later_.clear();
    stepOpenUntil_ = {};
    zoom_ = zoom;
    emit moved();
}

void TimeAxis::show(std::optional<Period> period) {
    period = period == whole_ ? std::nullopt : period;
    stepOpenUntil_ = {};
    if (period != zoom_) {
        earlier_.push_back(std::exchange(zoom_, period));
        later_.clear();
        emit moved();
    }
}

void TimeAxis::frame(const Period& period) {
    const auto margin = std::max<Duration>(
        period.length() / 20, std::chrono::milliseconds(period.length() > Duration() ? 5 : 60'000));
    show(Period{period.start - margin, period.end + margin});
}

void TimeAxis::moveTo(Time start, Duration length) {
    using namespace std::chrono_literals;
    // A typed range may lie outside the case, and must not jump back at the first turn of the wheel.
    const auto present = shown().value();
    const Period limits{std::min(present.start, whole_.value_or(present).start),
                        std::max(present.end, whole_.value_or(present).end)};
    length = std::min(length, limits.length());
    start = std::clamp(start, limits.start, limits.end - length);
    const Period next{start, start + length};
    if (next == present) {
        return;
    }
    const auto moment = std::chrono::steady_clock::now();
    if (moment > std::exchange(stepOpenUntil_, moment + 800ms)) {
        earlier_.push_back(zoom_);
        later_.clear();
    }
    zoom_ = next == whole_ ? std::nullopt : std::optional(next);
    emit moved();
}

void TimeAxis::zoomAround(Time fixed, double factor) {
    constexpr double shortestSeconds = 0.01;
    if (const auto period = shown()) {
        factor = std::max(factor, shortestSeconds / secondsOf(period->length()));
        moveTo(fixed - durationOfSeconds(secondsOf(fixed - period->start) * factor),
               durationOfSeconds(secondsOf(period->length()) * factor));
    }
}

void TimeAxis::pan(Duration step) {
    if (const auto period = shown()) {
        moveTo(period->start + step, period->length());
    }
}

void TimeAxis::zoomBy(double factor) {
    if (const auto period = shown()) {
        zoomAround(crosshair_.value_or(period->start + (period->length() / 2)), factor);
    }
}

void TimeAxis::panBy(double shareOfWidth) {
    if (const auto period = shown()) {
        pan(durationOfSeconds(secondsOf(period->length()) * shareOfWidth));
    }
}

void TimeAxis::step(Steps& from, Steps& to) {
    if (!from.empty()) {
        to.push_back(std::exchange(zoom_, from.back()));
        from.pop_back();
        stepOpenUntil_ = {};
        emit moved();
    }
}

void TimeAxis::back() {
    step(earlier_, later_);
}

void TimeAxis::forward() {
    step(later_, earlier_);
}

void TimeAxis::setCrosshair(std::optional<Time> time) {
    if (std::exchange(crosshair_, time) != time) {
        emit crosshairMoved();
    }
}

void TimeAxis::setFlags(std::vector<AxisFlag> flags) {
    if (!flags.empty() || !flags_.empty()) {
        flags_ = std::move(flags);
        emit flagsChanged();
    }
}

} // namespace faultline::plots
