#include "core/features/failures/stray_dates.h"

#include "core/base/ranges.h"

#include <algorithm>
#include <tuple>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// Distance alone proves a wrong clock only beyond this, since a quiet node may log once a year.
constexpr Duration farOff = std::chrono::years(5);

/// A clock that was never set counts from 1970, and one of 32 bits ends in 2038.
bool isAtEndOfClock(const DateRun& run) {
    const auto year =
        std::chrono::year_month_day(std::chrono::floor<std::chrono::days>(run.period.start)).year();
    return year < 1980y || year >= 2038y;
}

std::vector<DateRun> joinedRuns(std::vector<DateRun> runs) {
    std::ranges::sort(runs, {}, [](const DateRun& run) { return run.period.start; });
    std::vector<DateRun> all;
    for (const auto& run : runs) {
        if (!all.empty() && run.period.start - all.back().period.end <= longestGapInRun) {
            all.back().add(run);
        } else {
            all.push_back(run);
        }
    }
    return all;
}

/// `main` is the longest run, and `body` the period of all the runs accepted so far.
bool isStray(const DateRun& run, const DateRun& main, const Period& body, bool mainFillsFile) {
    const auto distance = std::max(body.start - run.period.end, run.period.start - body.end);
    const bool brief = run.period.length() <= std::max<Duration>(2h, main.period.length() / 10);
    const bool amidMain = main.firstOrdinal < run.firstOrdinal && run.lastOrdinal < main.lastOrdinal;
    if (distance > farOff) {
        return brief || amidMain || isAtEndOfClock(run);
    }
    constexpr std::size_t fewLines = 3;
    return mainFillsFile && brief &&
           (amidMain || (run.lines <= fewLines && distance > std::max<Duration>(7 * 24h, body.length())));
}

Periods straysAmong(const std::vector<DateRun>& runs, bool ofOneFile) {
    if (runs.size() < 2) {
        return {};
    }
    const auto main = std::ranges::max_element(runs, {}, [](const DateRun& run) {
        return std::tuple(!isAtEndOfClock(run), run.period.length(), run.lines, run.period.start);
    });
    constexpr std::size_t leastLines = 100;
    const auto lines = sumOf(runs, &DateRun::lines);
    const bool mainFillsFile = ofOneFile && main->lines >= leastLines && main->lines * 10 >= lines * 9 &&
                               main->period.length() >= 12h;
    Periods strays;
    std::optional body = main->period;
    const auto judge = [&](const DateRun& run) {
        if (isStray(run, *main, *body, mainFillsFile)) {
            strays.push_back(run.period);
        } else {
            widen(body, run.period);
        }
    };
    std::for_each(std::make_reverse_iterator(main), runs.rend(), judge);
    std::for_each(main + 1, runs.end(), judge);
    return joined(std::move(strays));
}

} // namespace

void DateRun::add(const DateRun& other) {
    period = {std::min(period.start, other.period.start), std::max(period.end, other.period.end)};
    lines += other.lines;
    firstOrdinal = std::min(firstOrdinal, other.firstOrdinal);
    lastOrdinal = std::max(lastOrdinal, other.lastOrdinal);
}

Periods farStrays(std::vector<DateRun> runs) {
    for (auto& run : runs) {
        run.firstOrdinal = run.lastOrdinal = 0;
    }
    return straysAmong(joinedRuns(std::move(runs)), false);
}

Periods straysOfFile(std::vector<DateRun> runs) {
    return straysAmong(joinedRuns(std::move(runs)), true);
}

std::optional<Period> spanWithoutStrays(std::span<const Time> times) {
    std::optional<Period> span;
    std::ranges::for_each(times, [&](Time time) { widen(span, {time, time}); });
    if (!span || span->length() <= farOff) {
        return span;
    }
    const auto strays = farStrays(mapped(times, [](Time time) { return DateRun{{time, time}}; }));
    span.reset();
    for (const auto time : times) {
        if (!holds(strays, time)) {
            widen(span, {time, time});
        }
    }
    return span;
}

} // namespace faultline::failures
