#include "views/plots/axis.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/base/time.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

constexpr double secondsPerDay = 86'400;

/// Ticks labelled as the tables are: "1,850", "16 GiB".
class Ticker : public QCPAxisTicker {
public:
    explicit Ticker(Axis::Scale scale) : scale_(scale) { setTickCount(4); }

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
                ? 10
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
    Axis::Scale scale_;
    double step_ = 1;
};

class TimeTicker : public QCPAxisTicker {
public:
    explicit TimeTicker(const QCPAxis& axis) : axis_(&axis) {}

protected:
    double getTickStep(const QCPRange& range) override {
        constexpr double pixelsPerTick = 72;
        static constexpr auto steps = std::to_array<double>(
            {0.001, 0.002,  0.005,  0.01,   0.02,   0.05,    0.1,     0.2,     0.5,      1,    2,
             5,     10,     15,     30,     60,     120,     300,     600,     900,      1800, 3600,
             7200,  10'800, 21'600, 43'200, 86'400, 172'800, 345'600, 604'800, 1'209'600});
        const double rough =
            range.size() * pixelsPerTick / std::max(axis_->parentPlot()->viewport().width() - 70, 240);
        const auto* found = std::ranges::lower_bound(steps, rough);
        step_ = found != steps.end() ? *found : std::ceil(rough / secondsPerDay) * secondsPerDay;
        return step_;
    }
    int getSubTickCount(double /*step*/) override { return 0; }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        const auto time = std::chrono::round<std::chrono::milliseconds>(timeFromSeconds(tick));
        if (time == std::chrono::floor<std::chrono::days>(time)) {
            return qs(formatUtc(step_ > 14 * secondsPerDay ? "%Y-%m-%d" : "%b %e", time)).simplified();
        }
        return qs(formatUtc(step_ >= 60 ? "%H:%M" : (step_ >= 1 ? "%H:%M:%S" : "%M:%E3S"), time));
    }

private:
    const QCPAxis* axis_;
    double step_ = 1;
};

/// Gives an axis of seconds since 1970 ticks at round UTC times, and adds its start to its label.
void tickAsTime(QCPAxis& axis, const Axis& wanted) {
    axis.setTicker(QSharedPointer<TimeTicker>::create(axis));
    axis.setLabel(qs(wanted.label + formatUtc(" from %Y-%m-%d %H:%M", timeFromSeconds(wanted.min))));
}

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

void configureAxis(QCPAxis& axis, const Axis& wanted) {
    const bool logarithmic = wanted.scale == Axis::Scale::logCount || wanted.scale == Axis::Scale::bytes;
    axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (wanted.scale == Axis::Scale::names) {
        constexpr std::size_t mostNames = 18;
        const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
        for (std::size_t at = 0; at < wanted.names.size();
             at += (wanted.names.size() + mostNames - 1) / mostNames) {
            ticker->addTick(static_cast<double>(at), qs(shortened(wanted.names[at], 10)));
        }
        axis.setTicker(ticker);
    } else {
        axis.setTicker(QSharedPointer<Ticker>::create(wanted.scale));
    }
    axis.setTickLabelRotation(wanted.names.size() > 3 ? -90 : 0);
    axis.grid()->setVisible(wanted.scale != Axis::Scale::names);
    axis.setRangeReversed(false);
    axis.setLabel(qs(wanted.label));
    axis.setRange(wanted.min, wanted.max);
    if (wanted.scale == Axis::Scale::time) {
        tickAsTime(axis, wanted);
    } else if (wanted.scale == Axis::Scale::logSeconds) {
        tickAsDuration(axis);
    }
}

} // namespace faultline::plots
