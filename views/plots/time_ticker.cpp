#include "views/plots/time_ticker.h"

#include "core/base/time.h"
#include "core/present/figure.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

constexpr double secondsPerDay = 86'400;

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

} // namespace

void tickAsTime(QCPAxis& axis, const Axis& wanted) {
    axis.setTicker(QSharedPointer<TimeTicker>::create(axis));
    axis.setLabel(qs(wanted.label + formatUtc(" from %Y-%m-%d %H:%M", timeFromSeconds(wanted.min))));
}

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

} // namespace faultline::plots
