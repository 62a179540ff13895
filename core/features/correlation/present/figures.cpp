#include "core/features/correlation/present/figures.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace faultline::correlation {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t hoursPerDay = 24;
constexpr std::array weekdays = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};

bool holdsKey(Keys keys, std::size_t key) {
    return std::ranges::count(keys, key) > 0;
}

std::string absenceWith(const Correlation& correlation, std::size_t least) {
    return correlation.failureCount() >= least
               ? ""
               : (least == 1 ? "No failure in the selection" : "It takes two failures");
}

/// Calls `visit` with each two failures that follow each other, and the bin of the time between them.
template <typename Visitor>
void forEachGap(const Correlation& correlation, Visitor visit) {
    const auto& failures = correlation.reliability->failures;
    const auto& all = correlation.outages().all;
    const auto& bins = correlation.patterns.betweenFailures;
    for (std::size_t at = 1; at < failures.size(); ++at) {
        const auto bin = std::ranges::lower_bound(bins, all[failures[at]].start - all[failures[at - 1]].start,
                                                  {}, &Patterns::GapBin::upTo);
        visit(failures[at - 1], failures[at], static_cast<std::size_t>(bin - bins.begin()));
    }
}

std::string gapsInWords(std::optional<Duration> over, Duration upTo) {
    return (over ? displayDuration(*over) + " to " : "up to ") + displayDuration(upTo);
}

/// The failures in `among` that pair with another of them in this row and column of Patterns::pairs.
OutageIndexes pairedIn(const Correlation& correlation, std::span<const OutageAt> among, std::size_t row,
                       std::size_t column) {
    const auto& patterns = correlation.patterns;
    const auto& topology = correlation.snapshot().topology();
    const auto& all = correlation.outages().all;
    const auto levels = topology.levels().size();
    using Place = std::pair<std::size_t, Time>;
    std::vector<std::pair<Place, OutageAt>> placed;
    for (const auto at : among) {
        const auto group = row == 0 || row > levels
                               ? std::optional(idAt<GroupId>(row == 0 ? indexOf(all[at].node) : 0))
                               : topology.groupOf(all[at].node, levels - row);
        if (group) {
            placed.push_back({{indexOf(*group), all[at].start}, at});
        }
    }
    std::ranges::sort(placed);

    const auto least = column == 0 ? Duration(0) : patterns.pairGaps[column - 1] + Duration(1);
    const auto most = patterns.pairGaps[column];
    OutageIndexes paired;
    for (const auto& [place, at] : placed) {
        const auto hasPartner = [&, own = at, group = place.first](Time from, Time to) {
            const auto placeOf = [](const auto& entry) { return entry.first; };
            const auto first = std::ranges::lower_bound(placed, Place(group, from), {}, placeOf);
            return std::any_of(first, std::ranges::upper_bound(placed, Place(group, to), {}, placeOf),
                               [&](const auto& other) {
                                   return other.second != own &&
                                          (row == 0 || all[other.second].node != all[own].node);
                               });
        };
        if (hasPartner(place.second + least, place.second + most) ||
            hasPartner(place.second - most, place.second - least)) {
            paired.push_back(at);
        }
    }
    return paired;
}

/// A cell is red from twice the expected count, unless the count is too small to be significant.
Cell cellOfPairs(const PairCount& count, std::uint32_t key) {
    const auto observed = static_cast<double>(count.observed);
    const double expected = count.expected.value_or(observed);
    const bool inExcess = observed >= 2 * expected && observed >= expected + (3 * std::sqrt(expected)) + 2;
    const double strength =
        inExcess ? std::min(std::log10(observed / std::max(expected, 1e-9)) / 2, 1.0) : 0.01;
    return {inExcess ? Tone::bad : Tone::plain, {{}, key}, count.observed, static_cast<float>(strength)};
}

} // namespace

Figure betweenFailures(const CorrelationPtr& correlation, const OutageIndexes& marked) {
    const auto& bins = correlation->patterns.betweenFailures;
    Figure figure{"Between failures",
                  Chart(),
                  {{Tone::plain, "seen"}, {Tone::notice, "chance"}},
                  {},
                  absenceWith(*correlation, 2)};
    if (!figure.absence.empty()) {
        return figure;
    }
    std::vector<std::size_t> markedIn(bins.size() + 1);
    forEachGap(*correlation, [&](OutageAt before, OutageAt after, std::size_t bin) {
        markedIn[bin] +=
            std::ranges::binary_search(marked, before) && std::ranges::binary_search(marked, after) ? 1 : 0;
    });

    // Bins are equally wide on the log axis. The first also holds all shorter gaps.
    const auto logOf = [&](std::size_t bin) { return std::log10(secondsOf(bins[bin].upTo)); };
    const double width = bins.size() > 1 ? logOf(1) - logOf(0) : 1;
    Chart chart{
        {"Time to the next failure", logOf(0) - width, logOf(bins.size() - 1), Axis::Scale::logSeconds},
        {"Gaps", 0, 1, Axis::Scale::count},
        {{Series::Style::bars, Tone::plain, {}, width},
         {Series::Style::bars, Tone::accent, {}, width},
         {Series::Style::line, Tone::notice}}};
    for (std::uint32_t bin = 0; bin < bins.size(); ++bin) {
        const std::array heights = {static_cast<double>(bins[bin].observed),
                                    static_cast<double>(markedIn[bin]), bins[bin].expected};
        for (std::size_t series = 0; series < heights.size(); ++series) {
            if (heights.at(series) > 0 || chart.series[series].style == Series::Style::line) {
                chart.series[series].points.push_back(
                    {logOf(bin) - (width / 2), heights.at(series), {{}, bin}});
            }
        }
        chart.y.max = std::max(chart.y.max, std::ranges::max(heights) * 1.08);
    }
    figure.body = std::move(chart);
    figure.explain = [correlation](std::uint32_t bin) {
        const auto& all = correlation->patterns.betweenFailures;
        return fmt::format(
            "{} of {}\nChance gives {}", counted(all[bin].observed, "gap"),
            gapsInWords(bin > 0 ? std::optional(all[bin - 1].upTo) : std::nullopt, all[bin].upTo),
            formatNumber(all[bin].expected, 1));
    };
    return figure;
}

OutageIndexes failuresOfGaps(const Correlation& correlation, Keys keys) {
    OutageIndexes marked;
    forEachGap(correlation, [&](OutageAt before, OutageAt after, std::size_t bin) {
        if (holdsKey(keys, bin)) {
            marked.insert(marked.end(), {before, after});
        }
    });
    sortUnique(marked);
    return marked;
}

Figure pairGrid(const CorrelationPtr& correlation, const OutageIndexes& marked) {
    const auto& patterns = correlation->patterns;
    Grid grid{"Time apart, up to"};
    for (const auto gap : patterns.pairGaps) {
        grid.columns.push_back(gap == 1min ? "1 min" : (gap == 1h ? "1 h" : displayDuration(gap)));
    }
    for (std::size_t row = 0; row < patterns.pairs.size(); ++row) {
        grid.rows.push_back(patterns.pairs[row].label);
        for (std::size_t column = 0; column < grid.columns.size(); ++column) {
            const auto key = static_cast<std::uint32_t>(grid.cells.size());
            grid.cells.push_back(cellOfPairs(patterns.pairs[row].byGap[column], key));
            if (!pairedIn(*correlation, marked, row, column).empty()) {
                grid.marked.push_back(key);
            }
        }
    }
    const auto explain = [correlation](std::uint32_t key) {
        const auto& gaps = correlation->patterns.pairGaps;
        const auto& row = correlation->patterns.pairs[key / gaps.size()];
        const auto column = key % gaps.size();
        const auto& count = row.byGap[column];
        return fmt::format(
            "{}: {}, {} apart{}", counted(count.observed, "pair"), row.label,
            gapsInWords(column > 0 ? std::optional(gaps[column - 1]) : std::nullopt, gaps[column]),
            count.expected
                ? "\nChance gives " + formatNumber(*count.expected, decimalsFor(*count.expected, 2))
                : "");
    };
    return {"Pairs of failures",
            std::move(grid),
            {{Tone::bad, "well over chance"}},
            explain,
            absenceWith(*correlation, 2)};
}

OutageIndexes failuresOfPairs(const Correlation& correlation, Keys keys) {
    const auto columns = correlation.patterns.pairGaps.size();
    OutageIndexes marked;
    for (const auto key : keys) {
        append(marked,
               pairedIn(correlation, correlation.reliability->failures, key / columns, key % columns));
    }
    sortUnique(marked);
    return marked;
}

Figure weekGrid(const CorrelationPtr& correlation, const OutageIndexes& marked) {
    const auto& counts = correlation->patterns.byWeekdayAndHour;
    const auto& span = correlation->reliability->span;
    const auto start = span ? span->start : now();
    Grid grid{displayZoneAt(start).format("Hour (%Z)", start), {}, {weekdays.begin(), weekdays.end()}};
    std::size_t most = 1;
    std::ranges::for_each(counts, [&](const auto& day) { most = std::max(most, std::ranges::max(day)); });
    for (std::uint32_t hour = 0; hour < counts.size() * hoursPerDay; ++hour) {
        const auto count = counts.at(hour / hoursPerDay).at(hour % hoursPerDay);
        grid.cells.push_back(
            {Tone::plain,
             {{}, hour},
             count,
             static_cast<float>(std::sqrt(static_cast<double>(count) / static_cast<double>(most)))});
        if (hour < hoursPerDay) {
            grid.columns.push_back(hour % 6 == 0 ? std::to_string(hour) : "");
        }
    }
    for (const auto at : marked) {
        if (correlation->outages().isFailure(correlation->outages().all[at])) {
            grid.marked.push_back(
                static_cast<std::uint32_t>(hourOfWeek(correlation->outages().all[at].start)));
        }
    }
    sortUnique(grid.marked);
    Figure figure{
        "By hour and weekday",
        std::move(grid),
        {{Tone::plain, fmt::format("up to {}", most)}},
        [correlation](std::uint32_t hour) {
            return fmt::format(
                "{} {:02}:00 to {:02}:59\n{}", weekdays.at(hour / hoursPerDay), hour % hoursPerDay,
                hour % hoursPerDay,
                counted(correlation->patterns.byWeekdayAndHour.at(hour / hoursPerDay).at(hour % hoursPerDay),
                        "failure"));
        },
        absenceWith(*correlation, 1)};
    if (isOffset(start)) {
        figure.absence =
            "The times are offsets from an unknown day. Open the table under Sources to give it.";
    }
    return figure;
}

OutageIndexes failuresOfHours(const Correlation& correlation, Keys keys) {
    return filtered(correlation.reliability->failures, [&](OutageAt at) {
        return holdsKey(keys, hourOfWeek(correlation.outages().all[at].start));
    });
}

} // namespace faultline::correlation
