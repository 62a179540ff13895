#include "app/pull/size.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <cmath>

namespace faultline::pull {
namespace {

std::uint64_t roundedCount(double count) {
    return static_cast<std::uint64_t>(std::llround(count));
}

} // namespace

std::uint64_t Size::items(Period part) const {
    return roundedCount(sumOf(bins, [&](const auto& bin) {
        const Period inSpan{std::max(bin.first, span.start),
                            std::min(bin.first + width, span.end + Duration(1))};
        return bin.second * secondsOf(inSpan.overlap({part.start, part.end + Duration(1)})) /
               secondsOf(inSpan.length());
    }));
}

std::string_view itemOf(Engine engine) {
    return engine == Engine::prometheus ? "sample" : "line";
}

std::string inWords(const Size& size, Period part) {
    const auto items = size.items(part);
    if (!size.uncounted.empty() && items == 0) {
        return fmt::format("an unknown number of {}s", itemOf(size.engine));
    }
    const bool isExact = size.engine == Engine::clickhouse && part == size.span;
    const auto* exactness = isExact ? "" : "about ";
    return fmt::format("{}{}{}", size.uncounted.empty() ? exactness : "over ",
                       counted(items, fmt::format("new {}", itemOf(size.engine))),
                       size.engine == Engine::prometheus && size.queries > 1
                           ? " of " + counted(size.queries, "metric")
                           : "");
}

Table binTable(const Size& size) {
    return tableOf(
        fmt::format("New {}s on the server", itemOf(size.engine)),
        {{"since", "Since"}, {"until", "Until"}, {"count", "Count"}}, mapped(size.bins, [&](const auto& bin) {
            return Value::List{std::max(bin.first, size.span.start),
                               std::min(bin.first + size.width, size.span.end), roundedCount(bin.second)};
        }));
}

Figure binFigure(const Size& size) {
    const auto item = itemOf(size.engine);
    const auto bins = std::vector<std::pair<Time, double>>(size.bins.begin(), size.bins.end());
    Series bars{.style = Series::Style::bars, .barWidth = secondsOf(size.width)};
    for (const auto& [start, count] : bins) {
        bars.points.push_back({secondsOf(start + (size.width / 2)),
                               count,
                               {.key = static_cast<std::uint32_t>(bars.points.size())}});
    }
    const auto most = std::max(1.0, maxOf(bars.points, &Point::y));
    return {.title = fmt::format("New {}s on the server. Drag across what to pull", item),
            .body =
                Chart{.x = {"time", secondsOf(size.span.start), secondsOf(size.span.end), Axis::Scale::time},
                      .y = {fmt::format("{}s per {}", item, displayDuration(size.width)), 0, most * 1.05,
                            Axis::Scale::count},
                      .series = {std::move(bars)}},
            .explain =
                [bins, item](std::uint32_t key) {
                    return Phrase(fmt::format("{} from {}", counted(roundedCount(bins.at(key).second), item),
                                              displayTime(bins.at(key).first)));
                },
            .absence = bins.empty() ? "The server has counted nothing new." : ""};
}

} // namespace faultline::pull
