#include "core/features/correlation/observed_time.h"

#include "core/base/ranges.h"

#include <cmath>
#include <map>

namespace faultline::correlation {
namespace {

/// The measure of the pairs of moments within `window` of each other, weighted by their two periods.
template <typename Weight>
double closeArea(std::span<const Period> periods, Duration window, Weight weightOf) {
    // Areas in the plane of the two moments: the band around the diagonal cuts triangles off each rectangle.
    const auto triangle = [](Duration side) { return std::pow(std::max(0.0, secondsOf(side)), 2) / 2; };
    double area = 0;
    for (std::size_t first = 0; first < periods.size(); ++first) {
        const auto& a = periods[first];
        double close = weightOf(first) * (triangle(a.length()) - triangle(a.length() - window));
        for (auto second = first + 1; second < periods.size() && periods[second].start - a.end < window;
             ++second) {
            const auto& b = periods[second];
            close += weightOf(second) *
                     (triangle(window - (b.start - a.end)) - triangle(window - (b.start - a.start)) -
                      triangle(window - (b.end - a.end)) + triangle(window - (b.end - a.start)));
        }
        area += weightOf(first) * close;
    }
    return area;
}

/// Draws sorted uniform times from the periods. Summing exponential steps gives them without sorting.
void redrawTimes(std::vector<std::int64_t>& times, std::span<const Period> periods, stats::Random& random) {
    constexpr double tick = 0x1p32;
    const auto step = [&] { return static_cast<std::int64_t>(-std::log(random.uniform()) * tick); };
    std::int64_t sum = 0;
    for (auto& time : times) {
        time = sum += step();
    }
    const auto whole = sumOf(periods, &Period::length);
    const double scale = static_cast<double>(whole.count()) / static_cast<double>(sum + step() + 1);
    auto period = periods.begin();
    auto origin = microsOf(period->start);
    for (auto& time : times) {
        const auto offset = static_cast<std::int64_t>(static_cast<double>(time) * scale);
        for (; origin + offset > microsOf(period->end) && period + 1 != periods.end(); ++period) {
            origin += ((period + 1)->start - period->end).count();
        }
        time = origin + offset;
    }
}

/// The edges of a node's periods, rounded to about a hundredth of their length. Heartbeats start at different
/// seconds, and that must not give each node a cohort of its own.
std::vector<std::int64_t> roughEdges(std::span<const Period> periods, Time origin) {
    const auto scale = std::llround(std::log2(std::max(1.0, failures::secondsIn(periods) / 100)));
    const double step = std::exp2(static_cast<double>(scale));
    std::vector<std::int64_t> edges = {scale};
    for (const auto& period : periods) {
        edges.insert(edges.end(), {std::llround(secondsOf(period.start - origin) / step),
                                   std::llround(secondsOf(period.end - origin) / step)});
    }
    return edges;
}

} // namespace

std::optional<double> chanceOfCloseness(std::span<const Period> periods, Duration window) {
    const double whole = failures::secondsIn(periods);
    return whole > 0 ? std::optional(2 * closeArea(periods, window, [](std::size_t) { return 1.0; }) /
                                     (whole * whole))
                     : std::nullopt;
}

ObservedTime::ObservedTime(const failures::Reliability& reliability, const Sample& sample)
    : anyTime_(reliability.nodeDays > 0) {
    struct NodeState {
        std::size_t failures = 0;
        std::optional<std::size_t> cohort;
    };
    std::vector<NodeState> nodes(sample.population.size());
    std::map<std::vector<std::int64_t>, std::size_t> cohortOfEdges;
    for (std::size_t at = 0; at < sample.nodeIndexes.size(); ++at) {
        auto& node = nodes[sample.nodeIndexes[at]];
        const auto periods = node.failures++ == 0
                                 ? reliability.observedOf(sample.population[sample.nodeIndexes[at]])
                                 : failures::Periods();
        if (!periods.empty()) {
            node.cohort =
                cohortOfEdges.try_emplace(roughEdges(periods, reliability.span->start), cohorts_.size())
                    .first->second;
            cohorts_.resize(cohortOfEdges.size());
            append(cohorts_[*node.cohort].periods, periods);
        }
        if (node.cohort) {
            cohorts_[*node.cohort].nodeIndexes.push_back(sample.nodeIndexes[at]);
            cohorts_[*node.cohort].squares += static_cast<double>((2 * node.failures) - 1);
        } else {
            fixed_.emplace_back(sample.times[at], sample.nodeIndexes[at]);
        }
    }
    addUpCohorts();
}

void ObservedTime::addUpCohorts() {
    std::vector<std::tuple<Time, int, double>> edges;
    double count = 0;
    for (auto& cohort : cohorts_) {
        cohort.periods = failures::joined(std::move(cohort.periods));
        const double rate =
            static_cast<double>(cohort.nodeIndexes.size()) / failures::secondsIn(cohort.periods);
        for (const auto& period : cohort.periods) {
            edges.insert(edges.end(), {{period.start, 1, rate}, {period.end, -1, -rate}});
        }
        count += static_cast<double>(cohort.nodeIndexes.size());
    }
    std::ranges::sort(edges);
    int open = 0;
    double rate = 0;
    for (std::size_t at = 0; at + 1 < edges.size(); ++at) {
        const auto [time, opens, more] = edges[at];
        open += opens;
        rate = open > 0 ? rate + more : 0;
        if (const Period stretch{time, std::get<Time>(edges[at + 1])}; open > 0 && stretch.end > time) {
            stretches_.push_back(stretch);
            rates_.push_back(rate);
            rate_ += rate * rate * secondsOf(stretch.length()) / count;
        }
    }
}

std::optional<double> ObservedTime::expectedPairs(Duration window) const {
    if (!anyTime_) {
        return std::nullopt;
    }
    double pairs = closeArea(stretches_, window, [&](std::size_t at) { return rates_[at]; });
    // Subtract the pairs of each failure with itself and with others of its node.
    for (const auto& cohort : cohorts_) {
        pairs -= cohort.squares / 2 * *chanceOfCloseness(cohort.periods, window);
    }
    return std::max(0.0, pairs);
}

double ObservedTime::closenessOnOneNode(Duration window) const {
    double sum = 0;
    double count = 0;
    for (const auto& cohort : cohorts_) {
        sum += static_cast<double>(cohort.nodeIndexes.size()) * *chanceOfCloseness(cohort.periods, window);
        count += static_cast<double>(cohort.nodeIndexes.size());
    }
    return count > 0 ? sum / count : 0;
}

void ObservedTime::redraw(Sample& sample, stats::Random& random) const {
    if (cohorts_.size() == 1 && fixed_.empty()) {
        redrawTimes(sample.times, cohorts_[0].periods, random);
        random.shuffle(sample.nodeIndexes);
        return;
    }
    auto drawn = fixed_;
    std::vector<std::int64_t> times;
    for (const auto& cohort : cohorts_) {
        times.resize(cohort.nodeIndexes.size());
        redrawTimes(times, cohort.periods, random);
        random.shuffle(times);
        for (std::size_t at = 0; at < times.size(); ++at) {
            drawn.emplace_back(times[at], cohort.nodeIndexes[at]);
        }
    }
    std::ranges::sort(drawn);
    for (std::size_t at = 0; at < drawn.size(); ++at) {
        std::tie(sample.times[at], sample.nodeIndexes[at]) = drawn[at];
    }
}

} // namespace faultline::correlation
