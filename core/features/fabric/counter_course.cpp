#include "core/features/fabric/counter_course.h"

#include "core/base/ranges.h"

namespace faultline::fabric {
namespace {

using CounterReading = CounterSeries::Reading;
using Basis = CounterCourse::Basis;

/// The widths in PortCounters are 16, 4 and 8 bits. A 64-bit counter passes these values and does not stay
/// there.
bool isLimit(PortCounter counter, double value) {
    static constexpr std::array<double, portCounterCount> limits = {65535, 65535, 15, 15, 255, 255, -1};
    return value == limits.at(indexOf(counter));
}

/// Of readings at one moment by several tools, the greatest.
std::vector<const CounterReading*> datedReadingsOf(const CounterSeries& series) {
    std::vector<const CounterReading*> dated;
    for (const auto& each : series.readings) {
        if (each.time && (dated.empty() || dated.back()->time != each.time)) {
            dated.push_back(&each);
        } else if (each.time && each.value > dated.back()->value) {
            dated.back() = &each;
        }
    }
    return dated;
}

CounterCourse growthSince(std::span<const CounterReading* const> dated, Time since, Basis basis) {
    CounterCourse course{.basis = basis, .from = dated.back(), .to = dated.back()};
    for (std::size_t at = 1; at < dated.size(); ++at) {
        const auto& before = *dated[at - 1];
        const auto& after = *dated[at];
        const bool isReset = after.value < before.value;
        if (const auto step = isReset ? after.value : after.value - before.value;
            after.time >= since && step > 0) {
            course.from = course.amount == 0 ? &before : course.from;
            course.to = &after;
            course.amount += step;
        }
        course.wasReset = course.wasReset || (isReset && after.time >= since);
    }
    return course;
}

CounterCourse courseOfDated(std::span<const CounterReading* const> dated, PortCounter counter,
                            double leastPerDay) {
    constexpr std::chrono::minutes longEnough(30);
    const auto& last = *dated.back();
    const CounterCourse bySize{.amount = last.value, .from = &last, .to = &last};
    if (dated.size() == 1 || counter == PortCounter::bitErrorRate) {
        return bySize;
    }
    const auto recent = growthSince(dated, *last.time - std::chrono::days(1), Basis::growth);
    if (recent.amount >= leastPerDay) {
        return recent;
    }
    if (*last.time - *dated.front()->time < longEnough) {
        return bySize;
    }
    if (isLimit(counter, last.value)) {
        return {.basis = Basis::stuck, .amount = last.value, .from = &last, .to = &last};
    }
    return growthSince(dated, *last.time - std::chrono::weeks(1), Basis::earlierGrowth);
}

} // namespace

double CounterCourse::days() const {
    return std::max(1.0, secondsOf(*to->time - *from->time) / secondsOf(std::chrono::days(1)));
}

CounterCourse courseOf(const Fabric& fabric, const CounterSeries& series, double leastPerDay) {
    const auto dated = datedReadingsOf(series);
    const auto& newest = series.readings.back();
    const auto isOvertaken = [&](const CounterReading& each) {
        return each.sight.listing == newest.sight.listing
                   ? &each != &newest
                   : isAfter(fabric.whenOf(newest.sight), fabric.whenOf(each.sight));
    };
    CounterCourse course{.from = &newest, .to = &newest};
    if (!dated.empty() && (newest.time || !isOvertaken(*dated.back()))) {
        course = courseOfDated(dated, series.counter, leastPerDay);
    }
    // A reading without a time may be the newest.
    for (const auto& each : series.readings) {
        if (!each.time && each.value > course.amount && !isOvertaken(each)) {
            course = {.amount = each.value, .from = &each, .to = &each};
        }
    }
    course.series = &series;
    course.isSaturated = course.amount > 0 && isLimit(series.counter, course.to->value);
    return course;
}

} // namespace faultline::fabric
