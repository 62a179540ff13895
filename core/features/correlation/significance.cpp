#include "core/base/parallel.h"
#include "core/features/correlation/job_pairs.h"
#include "core/features/correlation/settings.h"
#include "core/features/correlation/steps.h"
#include "core/stats/random.h"

#include <mutex>
#include <numeric>

namespace faultline::correlation {
namespace {

/// A count for each permutation.
using Draws = std::vector<std::uint64_t>;

enum class Dimension : std::uint8_t { temporal, spatial, logical };

/// Each permutation has a seed of its own, so it does not matter which thread draws it.
stats::Random randomFor(Dimension dimension, std::size_t permutation) {
    return stats::Random((permutation * 3) + indexOf(dimension));
}

double pOf(std::uint64_t observed, const Draws& draws) {
    const auto asMany = std::ranges::count_if(draws, [&](std::uint64_t count) { return count >= observed; });
    return static_cast<double>(1 + asMany) / static_cast<double>(1 + draws.size());
}

/// Calls `draw` with each permutation's number and a copy of `scratch` that no other thread has.
template <typename Scratch, typename Draw>
void forEachPermutation(std::size_t count, Progress& progress, const Scratch& scratch, Draw draw) {
    constexpr std::size_t batch = 16;
    parallelFor((count + batch - 1) / batch, [&](std::size_t task) {
        auto own = scratch;
        for (auto at = task * batch; at < std::min(count, (task + 1) * batch); ++at) {
            progress.throwIfCancelled();
            draw(at, own);
            progress.advance(1);
        }
    });
}

Draws temporalDraws(const Correlation& correlation, std::size_t permutations, Progress& progress) {
    Draws draws(permutations);
    const auto seen = temporalSample(correlation);
    const ObservedTime observed(*correlation.reliability, seen);
    forEachPermutation(permutations, progress, seen, [&](std::size_t at, Sample& sample) {
        auto random = randomFor(Dimension::temporal, at);
        observed.redraw(sample, random);
        sample.setWindow(correlation.window);
        draws[at] = sample.pairs();
    });
    return draws;
}

/// Permutes whole nodes, each with all its failures, so that a repeat offender stays one.
std::vector<std::uint32_t> shuffledNodes(const Sample& sample, Dimension dimension, std::size_t permutation) {
    std::vector<std::uint32_t> nodeIndexes(sample.population.size());
    auto random = randomFor(dimension, permutation);
    for (const auto& stratum : sample.strata) {
        auto places = stratum;
        random.shuffle(places);
        for (std::size_t at = 0; at < places.size(); ++at) {
            nodeIndexes[stratum[at]] = places[at];
        }
    }
    return nodeIndexes;
}

std::vector<Draws> spatialDraws(const Correlation& correlation, const Sample& sample,
                                std::size_t permutations, Progress& progress) {
    std::vector<Grouping> levels;
    levels.reserve(correlation.spatial.size());
    for (std::size_t level = 0; level < correlation.spatial.size(); ++level) {
        levels.emplace_back(correlation.snapshot().topology(), level, sample);
    }
    std::vector<Draws> draws(levels.size(), Draws(permutations));
    forEachPermutation(permutations, progress, sample.nodeIndexes,
                       [&](std::size_t at, std::vector<std::uint32_t>& nodeIndexes) {
                           const auto places = shuffledNodes(sample, Dimension::spatial, at);
                           std::ranges::transform(sample.nodeIndexes, nodeIndexes.begin(),
                                                  [&](std::uint32_t nodeIndex) { return places[nodeIndex]; });
                           for (std::size_t level = 0; level < levels.size(); ++level) {
                               draws[level][at] = levels[level].pairs(sample, nodeIndexes);
                           }
                       });
    return draws;
}

/// Cuts the failures into ranges of a few jobs a node, but long compared with the window before each.
std::vector<std::size_t> stretchEdges(const Sample& sample, const failures::JobIndex& jobs) {
    const auto usual = std::clamp<std::size_t>(
        2 * sample.nodeIndexes.size() * sample.population.size() / (jobs.size() + 1), 128, 4096);
    std::vector<std::size_t> edges = {0};
    while (edges.back() < sample.nodeIndexes.size()) {
        const auto lookBack = edges.back() - sample.close.firstCloseTo(edges.back());
        edges.push_back(std::min(sample.nodeIndexes.size(), edges.back() + std::max(usual, 4 * lookBack)));
    }
    return edges;
}

Draws logicalDraws(const Correlation& correlation, const Sample& sample, std::size_t permutations,
                   Progress& progress) {
    constexpr std::size_t mostIndexesHeld = 24'000'000;
    const auto round = std::max<std::size_t>(1, mostIndexesHeld / sample.population.size());
    const auto edges = stretchEdges(sample, correlation.outages().activity->wideJobs);
    Draws draws(permutations);
    std::mutex mutex;
    for (std::size_t done = 0; done < permutations; done += round) {
        std::vector<std::vector<std::uint32_t>> orders(std::min(round, permutations - done));
        parallelFor(orders.size(), [&](std::size_t at) {
            orders[at] = shuffledNodes(sample, Dimension::logical, done + at);
        });
        parallelFor(edges.size() - 1, [&](std::size_t task) {
            JobStretch stretch(correlation, sample, edges[task], edges[task + 1]);
            Draws own;
            for (const auto& order : orders) {
                progress.throwIfCancelled();
                own.push_back(stretch.pairs(order));
            }
            const std::scoped_lock lock(mutex);
            std::ranges::transform(own, std::span(draws).subspan(done),
                                   std::span(draws).subspan(done).begin(), std::plus());
            progress.advance((orders.size() * (task + 1) / (edges.size() - 1)) -
                             (orders.size() * task / (edges.size() - 1)));
        });
    }
    return draws;
}

} // namespace

Significance judge(CorrelationPtr correlation, const Settings& settings, Progress& progress) {
    const auto& counts = *correlation;
    const auto permutations = static_cast<std::size_t>(settings.number(setting::permutations));
    Significance result{.correlation = std::move(correlation), .permutations = permutations};
    result.spatial.resize(counts.spatial.size());

    const auto placed = spatialSample(counts);
    const auto working = counts.logical ? logicalSample(counts) : Sample();
    const bool inTime = counts.failureCount() >= leastToJudge && counts.temporal.expected;
    const bool seesAll = !counts.reliability->seenOnlyByJobs;
    const bool inSpace = seesAll && placed.nodeIndexes.size() >= leastToJudge;
    const bool inJobs = seesAll && working.nodeIndexes.size() >= leastToJudge;
    progress.expect(permutations *
                    static_cast<std::size_t>(std::ranges::count(std::array{inTime, inSpace, inJobs}, true)));
    if (inTime) {
        result.temporal = pOf(counts.temporal.observed, temporalDraws(counts, permutations, progress));
    }
    if (inSpace) {
        const auto draws = spatialDraws(counts, placed, permutations, progress);
        for (std::size_t level = 0; level < draws.size(); ++level) {
            result.spatial[level] = pOf(counts.spatial[level].observed, draws[level]);
        }
    }
    if (inJobs) {
        const auto draws = logicalDraws(counts, working, permutations, progress);
        result.logical = pOf(*counts.logical, draws);
        result.logicalExpected =
            std::accumulate(draws.begin(), draws.end(), 0.0) / static_cast<double>(permutations);
        result.suspects = findSuspects(counts);
    }
    return result;
}

} // namespace faultline::correlation
