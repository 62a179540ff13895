#include "app/pull/windows.h"

#include <algorithm>
#include <cmath>

namespace faultline::pull {

Duration binWidthFor(Period span, Duration step) {
    using namespace std::chrono_literals;
    constexpr int mostBins = 150;
    constexpr auto round = std::to_array<Duration>({1s, 5s, 15s, 1min, 5min, 15min, 1h, 3h, 6h, 12h, 24h});
    const auto least = span.length() / mostBins;
    const auto* found = std::ranges::lower_bound(round, least);
    const auto width = found != round.end() ? Time(*found) : ceilTo(Time(least), round.back());
    return (step > Duration() ? ceilTo(width, step) : width) - Time();
}

std::vector<Window> windowsOf(Period span, const std::optional<std::map<Time, double>>& bins, Duration width,
                              Feed::Limits limits) {
    constexpr Duration tick(1);
    std::vector<Window> windows;
    for (auto start = floorTo(span.start, width); start <= span.end; start += width) {
        const Period bin{std::max(start, span.start), std::min(start + width - tick, span.end)};
        const auto items =
            bins && bins->contains(start) ? static_cast<std::uint64_t>(std::llround(bins->at(start))) : 0;
        const auto shares = static_cast<std::int64_t>(items / (limits.items + 1)) + 1;
        const auto parts = cutInto(bin, std::min(limits.length, (bin.length() / shares) + tick));
        for (const auto& part : parts) {
            const auto weight = items / parts.size();
            const auto counted = bins && parts.size() == 1 ? std::optional(items) : std::nullopt;
            auto* last = windows.empty() ? nullptr : &windows.back();
            if (last == nullptr || part.end - last->span.start >= limits.length ||
                (weight > 0 && last->weight + weight > limits.items)) {
                windows.push_back({part, counted, weight + 1});
                continue;
            }
            last->span.end = part.end;
            last->weight += weight;
            last->counted =
                last->counted && counted ? std::optional(*last->counted + *counted) : std::nullopt;
        }
    }
    return windows;
}

} // namespace faultline::pull
