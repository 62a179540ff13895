#include "core/features/failures/periods.h"

#include "core/base/ranges.h"

#include <algorithm>

namespace faultline::failures {

Periods joined(Periods periods, Duration slack) {
    std::ranges::sort(periods, {}, &Period::start);
    Periods set;
    for (const auto& period : periods) {
        if (!set.empty() && period.start - set.back().end <= slack) {
            set.back().end = std::max(set.back().end, period.end);
        } else {
            set.push_back(period);
        }
    }
    return set;
}

Periods without(std::span<const Period> whole, std::span<const Period> holes) {
    Periods left;
    for (const auto& part : whole) {
        auto from = part.start;
        for (auto hole = std::ranges::upper_bound(holes, from, {}, &Period::end);
             hole != holes.end() && hole->start < part.end; ++hole) {
            if (from < hole->start) {
                left.push_back({from, hole->start});
            }
            from = hole->end;
        }
        if (from < part.end) {
            left.push_back({from, part.end});
        }
    }
    return left;
}

Periods within(std::span<const Period> parts, const Period& period) {
    Periods inside;
    for (auto part = std::ranges::lower_bound(parts, period.start, {}, &Period::end);
         part != parts.end() && part->start <= period.end; ++part) {
        inside.push_back({std::max(part->start, period.start), std::min(part->end, period.end)});
    }
    return inside;
}

bool holds(std::span<const Period> parts, Time time) {
    const auto part = std::ranges::lower_bound(parts, time, {}, &Period::end);
    return part != parts.end() && part->has(time);
}

double secondsIn(std::span<const Period> parts) {
    return secondsOf(sumOf(parts, &Period::length));
}

double secondsWithin(const Period& period, std::span<const Period> parts) {
    Duration sum{};
    for (auto part = std::ranges::lower_bound(parts, period.start, {}, &Period::end);
         part != parts.end() && part->start < period.end; ++part) {
        sum += part->overlap(period);
    }
    return secondsOf(sum);
}

} // namespace faultline::failures
