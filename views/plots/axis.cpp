#include "views/plots/axis.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

constexpr double secondsPerDay = 86'400;

/// Ticks labelled as the tables are: "1,850", "16 GiB".
class Ticker : public QCPAxisTicker {
public:
    Ticker(const QCPAxis& axis, Axis::Scale scale) : axis_(&axis), scale_(scale) { setTickCount(4); }

protected:
    double getTickStep(const QCPRange& range) override {
        const double rough = range.size() / (mTickCount + 1);
        const double power = std::pow(10, std::floor(std::log10(rough)));
        for (const int multiple : {10, 5, 2, 1}) {
            step_ = multiple == 10 || power * multiple >= rough ? power * multiple : step_;
        }
        step_ = scale_ == Axis::Scale::linear ? step_ : std::max(step_, 1.0);
        return step_;
    }
    int getSubTickCount(double /*step*/) override { return 0; }

    QVector<double> createTickVector(double step, const QCPRange& range) override {
        if (scale_ == Axis::Scale::linear || scale_ == Axis::Scale::count) {
            return QCPAxisTicker::createTickVector(step, range);
        }
        QVector<double> ticks;
        const double factor =
            scale_ == Axis::Scale::logCount
                ? factorOfCounts(range)
                : (range.upper / range.lower > 1e7 ? 1024 : (range.upper / range.lower > 500 ? 32 : 4));
        for (int power = 0; power < 40 && std::pow(factor, power) <= range.upper; ++power) {
            ticks.push_back(std::pow(factor, power));
        }
        return ticks;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        if (scale_ == Axis::Scale::bytes) {
            return qs(formatBytes(static_cast<std::uint64_t>(tick)));
        }
        return qs(formatNumber(tick, scale_ == Axis::Scale::linear ? decimalsFor(step_ * 1.001, 1) : 0));
    }

private:
    /// Every second power of ten, where their labels would touch.
    double factorOfCounts(const QCPRange& range) const {
        constexpr double labelHeight = 12;
        const bool crowded =
            axis_->orientation() == Qt::Vertical &&
            axis_->axisRect()->height() < labelHeight * std::log10(range.upper / range.lower);
        return crowded ? 100 : 10;
    }

    const QCPAxis* axis_;
    Axis::Scale scale_;
    double step_ = 1;
};

/// Ticks at round times of the wall clock, and at the first days of months.
class TimeTicker : public QCPAxisTicker {
public:
    explicit TimeTicker(const QCPAxis& axis) : axis_(&axis) {}

protected:
    double getTickStep(const QCPRange& range) override {
        constexpr double pixelsPerTick = 72;
        static constexpr auto steps = std::to_array<double>(
            {0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2,  0.5,  1,    2,      5,      10,
             15,    30,    60,    120,  300,  600,  900, 1800, 3600, 7200, 10'800, 21'600, 43'200});
        static constexpr auto days = std::to_array<double>({1, 2, 4, 7, 14, 30, 60, 90, 120, 180, 360});
        const double rough =
            range.size() * pixelsPerTick / std::max(axis_->parentPlot()->viewport().width() - 90, 200);
        if (const auto* found = std::ranges::lower_bound(steps, rough); found != steps.end()) {
            return step_ = *found;
        }
        const auto* found = std::ranges::lower_bound(days, rough / secondsPerDay);
        return step_ = secondsPerDay *
                       (found != days.end() ? *found : 360 * std::ceil(rough / secondsPerDay / 360));
    }
    int getSubTickCount(double /*step*/) override { return 0; }

    QVector<double> createTickVector(double step, const QCPRange& range) override {
        using namespace std::chrono;
        const auto start = timeFromSeconds(range.lower);
        const auto zone = displayZoneAt(start);
        const auto ahead = zone.toWall(start) - start;
        QVector<double> ticks;
        const auto add = [&](Time wall) {
            // Clocks change by whole hours, which moves only the longer steps.
            ticks << secondsOf(wall - (step > 3600 ? zone.offsetsAt(wall).first : ahead));
            return ticks.last() < range.upper;
        };
        if (isInMonths(start)) {
            const auto count = static_cast<int>(step / (30 * secondsPerDay));
            auto month = year_month_day(floor<days>(start + ahead)).year() / January;
            while (add(sys_days(month / 1))) {
                month += months(count);
            }
        } else {
            const auto width = durationOfSeconds(step);
            auto wall = start + ahead - ((start + ahead).time_since_epoch() % width);
            while (add(wall)) {
                wall += width;
            }
        }
        return ticks;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        const Time time = std::chrono::round<std::chrono::milliseconds>(timeFromSeconds(tick));
        const auto zone = displayZoneAt(time);
        if (const auto wall = zone.toWall(time); wall != std::chrono::floor<std::chrono::days>(wall)) {
            return qs(zone.format(step_ >= 60 ? "%H:%M" : (step_ >= 1 ? "%H:%M:%S" : "%M:%E3S"), time));
        }
        return qs(isOffset(time) ? displayDate(time)
                                 : zone.format(isInMonths(time) ? "%b %Y" : "%b %e", time))
            .simplified();
    }

private:
    bool isInMonths(Time time) const { return step_ >= 30 * secondsPerDay && !isOffset(time); }

    const QCPAxis* axis_;
    double step_ = 1;
};

/// Gives duration ticks to an axis of the logarithm of seconds.
void tickAsDuration(QCPAxis& axis) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const auto& [seconds, label] : {std::pair(1.0, "1 s"),
                                         {10, "10 s"},
                                         {60, "1 min"},
                                         {600, "10 min"},
                                         {3600, "1 h"},
                                         {secondsPerDay, "1 d"},
                                         {30 * secondsPerDay, "30 d"}}) {
        // The axis is mostly narrow, and these two would touch their neighbours.
        if (axis.range().size() < 4.5 || (seconds != 10 && seconds != 600)) {
            ticker->addTick(std::log10(seconds), label);
        }
    }
    axis.setTicker(ticker);
}

} // namespace

void showPeriod(QCPAxis& axis, const Axis& described, const Period& period) {
    axis.setRange(secondsOf(period.start), secondsOf(period.end));
    if (!described.label.empty()) {
        axis.setLabel(qs(timeHeading(period.start) +
                         (isOffset(period.start) ? "" : " from " + displayDateAnd("%H:%M", period.start))));
    }
}

void configureAxis(QCPAxis& axis, const Axis& wanted) {
    const bool logarithmic = wanted.scale == Axis::Scale::logCount || wanted.scale == Axis::Scale::bytes;
    axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (wanted.scale == Axis::Scale::names) {
        constexpr std::size_t mostNames = 18;
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (std::size_t at = 0; at < wanted.names.size();
             at += (wanted.names.size() + mostNames - 1) / mostNames) {
            ticker->addTick(static_cast<double>(at), qs(shortened(wanted.names[at], 16)));
        }
        axis.setTicker(ticker);
    } else {
        axis.setTicker(QSharedPointer<Ticker>::create(axis, wanted.scale));
    }
    axis.setTickLabelRotation(wanted.names.size() > 3 ? -90 : 0);
    axis.grid()->setVisible(wanted.scale != Axis::Scale::names);
    axis.setRangeReversed(false);
    axis.setLabel(qs(wanted.label));
    axis.setRange(wanted.min, wanted.max);
    if (wanted.scale == Axis::Scale::time) {
        axis.setTicker(QSharedPointer<TimeTicker>::create(axis));
        showPeriod(axis, wanted, {timeFromSeconds(wanted.min), timeFromSeconds(wanted.max)});
    } else if (wanted.scale == Axis::Scale::logSeconds) {
        tickAsDuration(axis);
    }
}

} // namespace faultline::plots
