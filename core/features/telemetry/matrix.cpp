#include "core/features/telemetry/matrix.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/settings.h"
#include "core/stats/pearson.h"
#include "core/stats/shifts.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::telemetry {
namespace {

/// The most bins, over all series or all pairs, that are transformed at one time. It bounds the memory.
constexpr std::size_t binsAtOnce = 1'000'000;

/// Pairs that overlap in the same bins, so that each signal is prepared once for all of them.
struct Tile {
    Bins bins;
    /// Indexes into the list of pairs.
    std::vector<std::size_t> pairs;
};

std::vector<Tile> tilesOf(const Frame& frame, std::span<const SignalPair> pairs) {
    std::vector<Tile> tiles;
    std::map<Bins, std::size_t> open;
    for (std::size_t at = 0; at < pairs.size(); ++at) {
        const auto bins = frame.binsOf(pairs[at].a).shared(frame.binsOf(pairs[at].b));
        if (bins.count == 0) {
            continue;
        }
        const auto [entry, added] = open.try_emplace(bins);
        if (added || tiles[entry->second].pairs.size() * bins.count >= binsAtOnce) {
            entry->second = tiles.size();
            tiles.push_back({bins});
        }
        tiles[entry->second].pairs.push_back(at);
    }
    return tiles;
}

/// For each pair of the tile and each member in order, calls `add` with its index and both prepared series.
template <typename Prepare, typename Add>
void poolMembers(const Frame& frame, std::span<const SignalPair> pairs, const Tile& tile,
                 const Progress& progress, Prepare prepare, Add add) {
    std::map<std::size_t, std::vector<std::size_t>> partners;
    for (const auto at : tile.pairs) {
        partners[pairs[at].a].push_back(pairs[at].b);
        partners[pairs[at].b].push_back(pairs[at].a);
    }
    const auto batch = std::clamp<std::size_t>(binsAtOnce / (partners.size() * tile.bins.count), 1, 512);
    for (std::size_t first = 0; first < frame.members.size(); first += batch) {
        const auto count = std::min(batch, frame.members.size() - first);
        std::vector<std::pair<std::size_t, std::size_t>> wanted;
        for (const auto& [signal, others] : partners) {
            for (std::size_t member = 0; member < count; ++member) {
                const auto has = [&](std::size_t each) { return frame.metrics[each].has[first + member]; };
                if (has(signal) && std::ranges::any_of(others, has)) {
                    wanted.emplace_back(signal, member);
                }
            }
        }
        std::vector<std::optional<decltype(prepare(0, Binned()))>> ready(frame.metrics.size() * count);
        parallelFor(wanted.size(), [&](std::size_t at) {
            progress.throwIfCancelled();
            const auto [signal, member] = wanted[at];
            ready[(signal * count) + member] =
                prepare(signal, frame.series(signal, first + member, tile.bins));
        });
        parallelFor(tile.pairs.size(), [&](std::size_t at) {
            const auto [a, b] = pairs[tile.pairs[at]];
            for (std::size_t member = 0; member < count; ++member) {
                if (ready[(a * count) + member] && ready[(b * count) + member]) {
                    add(at, *ready[(a * count) + member], *ready[(b * count) + member]);
                }
            }
        });
    }
}

std::string whyNoCoefficient(const Frame& frame, SignalPair pair, const stats::Comoments& moments) {
    const auto& a = frame.metrics[pair.a];
    const auto& b = frame.metrics[pair.b];
    if (frame.binsOf(pair.a).shared(frame.binsOf(pair.b)).count == 0) {
        const auto& [early, late] = a.covered.start < b.covered.start ? std::tie(a, b) : std::tie(b, a);
        return fmt::format("they do not overlap in time: {} ends at {}, and {} starts at {}", early.name,
                           displayTime(early.covered.end), late.name, displayTime(late.covered.start));
    }
    if (std::ranges::mismatch(a.has, b.has, [](bool x, bool y) { return !(x && y); }).in1 == a.has.end()) {
        return fmt::format("no {} has both", frame.noun());
    }
    if (moments.count == 0) {
        return fmt::format("no bin of {} holds both", displayDuration(frame.step));
    }
    if (moments.count < stats::leastPairs) {
        return fmt::format("they share only {}, and r needs {}", counted(moments.count, "bin"),
                           stats::leastPairs);
    }
    return fmt::format("{} is constant", moments.xVaries() ? b.name : a.name);
}

/// A value near the signal's own, which is subtracted so that sums of squares lose no precision.
double centreOf(const Signal& signal) {
    const auto member = static_cast<std::size_t>(std::ranges::find(signal.has, true) - signal.has.begin());
    if (signal.gauge == nullptr) {
        return 0;
    }
    const auto& channels = (*signal.channels)[member];
    const double sum =
        sumOf(channels, [](const Channel* each) { return each->total / static_cast<double>(each->samples); });
    return signal.summed ? sum : sum / static_cast<double>(channels.size());
}

std::size_t reachOf(const Bins& bins, const Settings& settings) {
    constexpr double leastBins = 48;
    constexpr double secondsPerDay = 86'400;
    const double step = secondsOf(bins.step);
    const double chosen = settings.number(setting::longestLag) * 60;
    return std::min(
        bins.count / 2,
        static_cast<std::size_t>(chosen > 0 ? chosen / step : std::max(leastBins, secondsPerDay / step)));
}

} // namespace

Correlations correlate(FramePtr frame, std::vector<std::size_t> metrics, const Progress& progress) {
    std::vector<SignalPair> pairs;
    for (auto a = metrics.begin(); a != metrics.end(); ++a) {
        std::for_each(a + 1, metrics.end(), [&](std::size_t b) { pairs.push_back({*a, b}); });
    }
    std::vector<stats::Comoments> moments(pairs.size());
    std::vector<std::optional<double>> chances(pairs.size());
    for (const auto& tile : tilesOf(*frame, pairs)) {
        std::vector tests(tile.pairs.size(), stats::ShiftTest(tile.bins.count));
        poolMembers(
            *frame, pairs, tile, progress,
            [&](std::size_t /*signal*/, Binned series) {
                auto prepared = tests[0].prepare(series);
                return std::pair(std::move(series), std::move(prepared));
            },
            [&](std::size_t at, const auto& x, const auto& y) {
                moments[tile.pairs[at]] += stats::Comoments::of(x.first, y.first);
                tests[at].add(x.second, y.second);
            });
        parallelFor(tests.size(), [&](std::size_t at) { chances[tile.pairs[at]] = tests[at].p(); });
    }
    Correlations found{std::move(frame), std::move(metrics)};
    for (std::size_t at = 0; at < pairs.size(); ++at) {
        const auto r = moments[at].r();
        found.pairs.push_back({pairs[at], r, moments[at].count, r ? chances[at] : std::nullopt,
                               r ? "" : whyNoCoefficient(*found.frame, pairs[at], moments[at])});
    }
    return found;
}

std::vector<Lagged> findLags(const Frame& frame, std::span<const SignalPair> pairs, const Settings& settings,
                             const Progress& progress) {
    auto found = mapped(pairs, [](SignalPair pair) { return Lagged{pair}; });
    const auto centres = mapped(frame.metrics, centreOf);
    const auto stepOf = [&](const stats::LaggedCorrelation::AtLag& point) {
        return Lagged::Step{frame.step * point.lag, point.r, point.count};
    };
    for (const auto& tile : tilesOf(frame, pairs)) {
        std::vector sums(tile.pairs.size(),
                         stats::LaggedCorrelation(tile.bins.count, reachOf(tile.bins, settings)));
        poolMembers(
            frame, pairs, tile, progress,
            [&](std::size_t signal, const Binned& series) {
                return sums[0].prepare(series, centres[signal]);
            },
            [&](std::size_t at, const auto& x, const auto& y) { sums[at].add(x, y); });
        parallelFor(sums.size(), [&](std::size_t at) {
            auto& lagged = found[tile.pairs[at]];
            const auto curve = sums[at].curve();
            if (const auto strongest = stats::strongestLag(curve)) {
                lagged.strongest = stepOf(*strongest);
            }
            if (pairs.size() == 1) {
                std::ranges::transform(curve, std::back_inserter(lagged.curve), stepOf);
            }
        });
    }
    return found;
}

} // namespace faultline::telemetry
