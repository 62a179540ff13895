#include "core/present/time_bins.h"

#include "core/base/time_display.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace faultline {

TimeBins TimeBins::around(const Period& period) {
    using namespace std::chrono_literals;
    static constexpr auto widths = std::to_array<Duration>(
        {1ms, 2ms,  5ms,  10ms, 20ms, 50ms,  100ms, 200ms, 500ms, 1s, 2s, 3s, 5s, 10s, 15s, 20s,
         30s, 1min, 2min, 3min, 5min, 10min, 15min, 20min, 30min, 1h, 2h, 3h, 4h, 6h,  8h,  12h});
    // A quarter more than is asked for, so that a short pan uncovers no blank.
    const auto least = period.length() * 5 / 4 / static_cast<int>(count);
    const auto* found = std::ranges::lower_bound(widths, least);
    const Duration width = found != widths.end() ? *found : std::chrono::ceil<std::chrono::days>(least);
    const auto middle = period.start + (period.length() / 2);
    const auto from = middle - (displayZoneAt(middle).toWall(middle).time_since_epoch() % width) -
                      (width * static_cast<int>(count / 2));
    return {from, from + (width * static_cast<int>(count))};
}

Time TimeBins::start(std::size_t bin) const {
    return from + Duration(std::llround(static_cast<double>((to - from).count()) * static_cast<double>(bin) /
                                        count));
}

std::optional<std::size_t> TimeBins::binOf(Time time) const {
    if (time < from || time > to) {
        return std::nullopt;
    }
    const auto share =
        static_cast<double>((time - from).count()) * count / static_cast<double>((to - from).count());
    return std::min(static_cast<std::size_t>(share), count - 1);
}

std::string TimeBins::describe(std::size_t bin) const {
    return displayDuration(width()) + " from " + displayTime(start(bin));
}

} // namespace faultline
