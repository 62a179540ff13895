#include "core/base/time_display.h"
#include "core/features/correlation/steps.h"

#include <cmath>

namespace faultline::correlation {
namespace {

using namespace std::chrono_literals;

/// A histogram of the times between failures, with three bins for each factor of ten, from a second up.
std::vector<Patterns::GapBin> gapsBetween(const Sample& sample, double rate) {
    std::vector<Duration> gaps;
    for (std::size_t at = 1; at < sample.times.size(); ++at) {
        gaps.emplace_back(sample.times[at] - sample.times[at - 1]);
    }
    std::ranges::sort(gaps);
    const auto byChanceUpTo = [&](Duration edge) {
        return -std::expm1(-secondsOf(edge) * rate) * static_cast<double>(gaps.size());
    };
    std::vector<Patterns::GapBin> bins;
    for (auto next = gaps.begin(); next != gaps.end();) {
        const auto edge = durationOfSeconds(std::pow(10, static_cast<double>(bins.size()) / 3));
        const auto end = std::upper_bound(next, gaps.end(), edge);
        bins.push_back({edge, static_cast<std::size_t>(end - next),
                        byChanceUpTo(edge) - (bins.empty() ? 0 : byChanceUpTo(bins.back().upTo))});
        next = end;
    }
    return bins;
}

/// Turns cumulative counts into counts for each bin.
void takeDifferences(std::vector<PairCount>& counts) {
    for (auto at = counts.size(); at-- > 1;) {
        counts[at].observed -= counts[at - 1].observed;
        if (counts[at].expected) {
            *counts[at].expected -= *counts[at - 1].expected;
        }
    }
}

} // namespace

std::size_t hourOfWeek(Time moment) {
    const auto time = displayZoneAt(moment).toWall(moment);
    const auto day = std::chrono::floor<std::chrono::days>(time);
    return ((std::chrono::weekday(day).iso_encoding() - 1) * std::size_t{24}) +
           static_cast<std::size_t>((time - day) / 1h);
}

Patterns findPatterns(const Correlation& correlation, const ObservedTime& observed, Sample all, Sample placed,
                      std::span<const Grouping> levels) {
    Patterns patterns{
        gapsBetween(all, observed.rate()), {10s, 1min, 5min, 15min, 1h, 6h, 24h}, {{"same node"}}};
    for (auto level = levels.size(); level-- > 0;) {
        patterns.pairs.push_back({"same " + correlation.snapshot().topology().levels()[level]});
    }
    patterns.pairs.push_back({"any two nodes"});

    // The expected counts redraw both the times and the nodes, so that the rows can be compared.
    const auto count = static_cast<double>(all.times.size());
    const double ofOneNode = count * std::max(0.0, count - 1) / 2 /
                             static_cast<double>(std::max<std::size_t>(1, correlation.reliability->nodes));
    const double placedShare = pairsOfDifferentNodes(placed) / std::max(1.0, pairsOfDifferentNodes(all));
    for (const auto gap : patterns.pairGaps) {
        all.setWindow(gap);
        placed.setWindow(gap);
        const auto ofTwoNodes = observed.expectedPairs(gap);
        auto row = patterns.pairs.begin();
        const auto add = [&](std::uint64_t seen, double expected) {
            (row++)->byGap.push_back({seen, ofTwoNodes ? std::optional(expected) : std::nullopt});
        };
        add(all.ownPairs, ofOneNode * observed.closenessOnOneNode(gap));
        for (auto level = levels.size(); level-- > 0;) {
            add(levels[level].pairs(placed, placed.nodeIndexes),
                ofTwoNodes.value_or(0) * placedShare * levels[level].chance(placed));
        }
        add(all.pairs(), ofTwoNodes.value_or(0));
    }
    std::ranges::for_each(patterns.pairs, takeDifferences, &Patterns::PairRow::byGap);

    for (const auto micros : all.times) {
        const auto hour = hourOfWeek(timeFromMicros(micros));
        ++patterns.byWeekdayAndHour.at(hour / 24).at(hour % 24);
    }
    return patterns;
}

} // namespace faultline::correlation
