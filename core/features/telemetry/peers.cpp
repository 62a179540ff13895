#include "core/features/telemetry/peers.h"

#include "core/base/number.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/peer_kinds.h"
#include "core/features/telemetry/settings.h"
#include "core/stats/pearson.h"
#include "core/stats/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace faultline::telemetry {
namespace {

/// A single dump of each node catches each at a different moment of its work, and so proves nothing.
constexpr std::size_t leastBinsToStandOut = 5;

/// A load, and the value under it.
using Observation = std::pair<double, double>;

/// Whether it is the temperature of incoming air or water, which the component's load does not affect.
bool isOfIntake(const Signal& signal) {
    static const auto intakeWords = words("inlet intake ambient");
    return signal.is(SensorKind::temperature) &&
           std::ranges::find_first_of(intakeWords, wordsOfName(signal.name)) != intakeWords.end();
}

/// How good a measure `load` is of the load that drives `metric`; 0 if it is none.
int fitnessAsLoad(const Signal& metric, const Signal& load) {
    const auto mentions = [](const Signal& signal, std::string_view start) {
        return std::ranges::any_of(wordsOfName(signal.name),
                                   [&](const auto& word) { return word.starts_with(start); });
    };
    if (&metric == &load || load.memberCount() * 2 < metric.memberCount() ||
        load.covered.start > metric.covered.end + std::chrono::minutes(5) ||
        metric.covered.start > load.covered.end + std::chrono::minutes(5)) {
        return 0;
    }
    // Memory power follows a program's memory traffic, which no utilisation metric shows.
    if (isOfIntake(metric) || (metric.is(SensorKind::power) && isOfOtherParts(metric.name))) {
        return 0;
    }
    const bool ofOtherParts = isOfOtherParts(load.name);
    const int kinship = mentions(metric, "cpu") == mentions(load, "cpu") ? 1 : 0;
    if (load.is(SensorKind::load) && !ofOtherParts) {
        const bool ofGpu = mentions(load, "gpu") && !mentions(metric, "cpu");
        return 6 + kinship + (ofGpu ? 2 : 0);
    }
    if (load.is(SensorKind::power) && metric.is(SensorKind::temperature)) {
        return 3 + (ofOtherParts ? 0 : 1 + kinship);
    }
    return load.name == cpuTimeSignal ? 1 : 0;
}

std::optional<std::size_t> loadFor(const Frame& frame, std::size_t signal, const Settings& settings) {
    if (const auto named = frame.find(settings.text(setting::loadMetric)); named && named != signal) {
        return named;
    }
    const auto fitness = [&](const Signal& load) { return fitnessAsLoad(frame.metrics[signal], load); };
    const auto best = std::ranges::max_element(frame.metrics, {}, fitness);
    return fitness(*best) > 0 ? std::optional<std::size_t>(best - frame.metrics.begin()) : std::nullopt;
}

/// Makes gaps of the bins in which one of the member's sensors was stuck.
void dropStuckBins(Binned& values, const Signal& signal, std::size_t member, const Bins& bins) {
    if (!signal.channels) {
        return;
    }
    for (const auto* channel : (*signal.channels)[member]) {
        if (const auto stuck = channel->stuck ? std::optional(bins.clip(*channel->stuck)) : std::nullopt;
            stuck && stuck->start <= stuck->end) {
            const auto first = bins.of(stuck->start);
            std::ranges::fill(std::span(values).subspan(first, bins.of(stuck->end) + 1 - first), stats::gap);
        }
    }
}

/// The observations of each member. Partial sums are skipped, as a silent sensor would look like low power.
std::vector<std::vector<Observation>> observe(const Comparison& comparison,
                                              std::span<const std::size_t> members) {
    constexpr std::int64_t mostObservations = 4'000'000;
    const auto& frame = *comparison.frame;
    const auto& signal = frame.metrics[comparison.signal];
    const auto least =
        signal.covered.length() / std::max<std::int64_t>(1, mostObservations / std::ssize(frame.members));
    auto step = signal.stepWithoutHoles(least > frame.step ? roundStep(least) : frame.step);
    step = comparison.load ? frame.metrics[*comparison.load].stepWithoutHoles(step) : step;
    const auto bins = Bins::over(signal.covered, step);
    std::vector<std::vector<Observation>> found(members.size());
    for (std::size_t at = 0; at < members.size(); ++at) {
        const auto member = members[at];
        auto values = completeSeries(signal, member, bins);
        dropStuckBins(values, signal, member, bins);
        if (comparison.load) {
            dropStuckBins(values, frame.metrics[*comparison.load], member, bins);
        }
        const auto loads =
            comparison.load ? frame.series(*comparison.load, member, bins) : Binned(bins.count);
        for (std::size_t bin = 0; bin < bins.count; ++bin) {
            // A component that reads 0 is switched off.
            if (!stats::isGap(values[bin] + loads[bin]) && values[bin] != 0) {
                found[at].emplace_back(loads[bin], values[bin]);
            }
        }
    }
    return found;
}

/// The peers' curve: the median load and value in each class of load. Classes hold equal counts, but are also
/// limited in width, so that none spans both idle and busy.
std::vector<Observation> curveOf(const std::vector<std::vector<Observation>>& observations) {
    constexpr std::size_t classes = 20;
    constexpr std::size_t mostUsed = 200'000;
    const auto total = sumOf(observations, std::ranges::size);
    struct Seen {
        double load;
        double value;
        std::size_t member;
    };
    std::vector<Seen> all;
    for (std::size_t member = 0; member < observations.size(); ++member) {
        const auto& own = observations[member];
        for (std::size_t at = 0; at < own.size(); at += (total / mostUsed) + 1) {
            all.push_back({own[at].first, own[at].second, member});
        }
    }
    std::ranges::stable_sort(all, {}, &Seen::load);
    std::vector<Observation> curve;
    std::vector<double> loads;
    std::vector<double> values;
    std::set<std::size_t> members;
    for (std::size_t at = 0; at < all.size(); ++at) {
        loads.push_back(all[at].load);
        values.push_back(all[at].value);
        members.insert(all[at].member);
        const bool isLast = at + 1 == all.size();
        const bool isFull = isLast || loads.size() * classes >= all.size() ||
                            (all[at + 1].load - loads[0]) * classes > all.back().load - all[0].load;
        // A class needs several members, or one would be compared with itself.
        if (isFull && members.size() >= leastPeers && (isLast || all[at + 1].load > all[at].load)) {
            curve.emplace_back(stats::median(std::exchange(loads, {})),
                               stats::median(std::exchange(values, {})));
            members.clear();
        }
    }
    return curve;
}

/// The curve's value at `load`. Absent for a load well beyond any that the peers were seen under.
std::optional<double> expectedAt(const std::vector<Observation>& curve, double load) {
    const double slack = (curve.back().first - curve.front().first) / 10;
    if (load < curve.front().first - slack || load > curve.back().first + slack) {
        return std::nullopt;
    }
    const auto above = std::ranges::upper_bound(curve, load, {}, &Observation::first);
    if (above == curve.begin() || above == curve.end()) {
        return (above == curve.end() ? curve.back() : curve.front()).second;
    }
    return std::lerp(above[-1].second, above->second,
                     (load - above[-1].first) / (above->first - above[-1].first));
}

Comparison::Standing standingOn(const std::vector<Observation>& curve, std::span<const Observation> own) {
    Comparison::Standing standing;
    std::vector<double> offsets;
    for (const auto& [load, value] : own) {
        if (const auto expected = expectedAt(curve, load)) {
            offsets.push_back(value - *expected);
            standing.load += load;
            standing.expected += *expected;
        }
    }
    standing.bins = offsets.size();
    if (!offsets.empty()) {
        standing.load /= static_cast<double>(offsets.size());
        standing.expected /= static_cast<double>(offsets.size());
        const auto first = offsets.begin() + (std::ssize(offsets) / 10);
        const auto last = offsets.end() - (std::ssize(offsets) / 10);
        std::nth_element(offsets.begin(), first, offsets.end());
        std::nth_element(first, last, offsets.end());
        standing.offset = std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
    }
    return standing;
}

/// Cuts one component's bins into consecutive ranges, and adds its standing in each.
void addStretches(std::vector<Comparison::Standing>& stretches, const std::vector<Observation>& curve,
                  std::span<const Observation> own) {
    constexpr std::size_t mostStretches = 12;
    const auto length = std::max(leastBinsToStandOut, own.size() / mostStretches);
    for (std::size_t first = 0; first + length <= own.size(); first += length) {
        if (const auto stretch = standingOn(curve, own.subspan(first, length)); stretch.bins > 0) {
            stretches.push_back(stretch);
        }
    }
}

/// At one utilisation, two programs may differ in power by a quarter. So an offset is ordinary if peers near
/// the same load are as far off in at least 1% of their ranges of bins.
bool isWithinOrdinaryPower(const Comparison::Standing& standing, const std::vector<Observation>& curve,
                           std::span<const Comparison::Standing> ordinaryStretches) {
    const double loads = curve.back().first - curve.front().first;
    const double slope = loads > 0 ? (curve.back().second - curve.front().second) / loads : 0;
    std::size_t nearby = 0;
    std::size_t asFarOff = 0;
    for (const auto& stretch : ordinaryStretches) {
        if (std::abs(stretch.load - standing.load) <= loads / 20) {
            ++nearby;
            // The peer's power is moved to this load by the curve's mean slope, since the curve itself jumps
            // where another program becomes the commonest.
            const double power = stretch.expected + stretch.offset + (slope * (standing.load - stretch.load));
            asFarOff += (power - standing.expected) / standing.offset >= 0.9 ? 1 : 0;
        }
    }
    return asFarOff >= 2 && asFarOff * 100 >= nearby;
}

/// Whether the offset is large enough to matter. In a very even fleet, z would flag a tenth of a degree.
bool matters(const Comparison& comparison, const Comparison::Standing& standing, const Settings& settings) {
    const auto& signal = comparison.frame->metrics[comparison.signal];
    if (signal.is(SensorKind::temperature)) {
        return standing.offset >= settings.number(setting::leastHeat) *
                                      changeOfUnit("°C", signal.unit).value_or(UnitChange()).factor;
    }
    return comparison.load && std::abs(standing.offset) * 100 >=
                                  settings.number(setting::leastPowerShare) * std::abs(standing.expected);
}

/// Adds the standings of one group of like hardware.
void compareGroup(Comparison& comparison, std::span<const std::size_t> members, const Settings& settings) {
    const auto observations = observe(comparison, members);
    const auto curve = curveOf(observations);
    std::vector<Comparison::Standing> standings;
    std::vector<double> offsets;
    for (std::size_t at = 0; !curve.empty() && at < members.size(); ++at) {
        if (const auto standing = standingOn(curve, observations[at]); standing.bins > 0) {
            standings.emplace_back(standing).member = at;
            offsets.push_back(standing.offset);
        }
    }
    const auto summary = stats::summarise(offsets);
    const bool judgesPower =
        comparison.load && comparison.frame->metrics[comparison.signal].is(SensorKind::power);
    std::vector<Comparison::Standing> ordinaryStretches;
    for (auto& standing : standings) {
        standing.z = summary->modifiedZ(standing.offset);
        standing.standsOut = standing.bins >= leastBinsToStandOut &&
                             matters(comparison, standing, settings) &&
                             std::abs(standing.z.value_or(0)) > settings.number(setting::peerLine);
        if (judgesPower && !standing.standsOut) {
            addStretches(ordinaryStretches, curve, observations[standing.member]);
        }
    }
    for (auto& standing : standings) {
        standing.standsOut = standing.standsOut && !isWithinOrdinaryPower(standing, curve, ordinaryStretches);
        standing.member = members[standing.member];
        comparison.standings.push_back(standing);
    }
}

void compare(Comparison& comparison, const Settings& settings) {
    for (const auto& members :
         peerGroupsOf(*comparison.frame, comparison.frame->metrics[comparison.signal])) {
        compareGroup(comparison, members, settings);
    }
    std::ranges::stable_sort(comparison.standings, std::greater(), [](const auto& standing) {
        return std::pair(standing.standsOut, std::abs(standing.offset));
    });
}

/// "runs 11.8 °C hotter", "draws 13% less power".
std::string differenceOf(const Signal& signal, const Comparison::Standing& standing) {
    const auto size = formatNumber(std::abs(standing.offset), decimalsFor(std::abs(standing.offset), 3));
    if (signal.is(SensorKind::temperature)) {
        const auto degrees = size + " " + (signal.unit.empty() ? "degrees" : signal.unit);
        return isOfIntake(signal) ? "has an intake " + degrees + " warmer" : "runs " + degrees + " hotter";
    }
    const auto* direction = standing.offset > 0 ? "more" : "less";
    if (signal.unit.empty() && standing.expected != 0) {
        return fmt::format("draws {:.0f}% {} power", 100 * std::abs(standing.offset / standing.expected),
                           direction);
    }
    return fmt::format("draws {} {}", signal.unit.empty() ? size : size + " " + signal.unit, direction);
}

PeerOutlier outlierOf(const Comparison& comparison, const Comparison::Standing& standing) {
    const auto& frame = *comparison.frame;
    const auto& signal = frame.metrics[comparison.signal];
    const auto& member = frame.members[standing.member];
    PeerOutlier outlier{.kind =
                            standing.offset > 0 ? PeerOutlier::Kind::morePower : PeerOutlier::Kind::lessPower,
                        .component = member.name,
                        .metric = signal.name,
                        .offset = standing.offset,
                        .z = standing.z.value_or(0),
                        .sentence = member.name,
                        .evidence = (*signal.channels)[standing.member][0]->evidence};
    if (member.ref.kind == Ref::Kind::node) {
        outlier.node = idAt<NodeId>(member.ref.id);
        const auto host = frame.snapshot().host(*outlier.node);
        outlier.sentence = Phrase(host) + member.name.substr(host.name.size());
    }
    if (signal.is(SensorKind::temperature)) {
        outlier.kind = PeerOutlier::Kind::hot;
    }
    const auto* withoutLoad = isOfIntake(signal) ? "" : ", under unknown load";
    outlier.sentence += fmt::format(
        " {} than its peers{}, by its {}.", differenceOf(signal, standing),
        comparison.load ? " at the same " + frame.metrics[*comparison.load].name : withoutLoad, signal.name);
    return outlier;
}

} // namespace

std::vector<Comparison> comparePeers(std::span<const FramePtr> frames, const Settings& settings,
                                     const Progress& progress) {
    std::vector<Comparison> comparisons;
    std::set<const Gauge*> taken;
    for (const auto& frame : frames) {
        for (std::size_t at = 0; at < frame->metrics.size(); ++at) {
            const auto& signal = frame->metrics[at];
            if ((signal.is(SensorKind::power) || signal.is(SensorKind::temperature)) &&
                signal.memberCount() >= leastPeers && taken.insert(signal.gauge).second) {
                comparisons.push_back({frame, at, loadFor(*frame, at, settings)});
            }
        }
    }
    parallelFor(comparisons.size(), [&](std::size_t at) {
        progress.throwIfCancelled();
        compare(comparisons[at], settings);
    });
    std::erase_if(comparisons, [](const Comparison& each) { return each.standings.size() < leastPeers; });
    return comparisons;
}

bool canJudge(const Comparison& comparison) {
    return (comparison.load || comparison.frame->metrics[comparison.signal].is(SensorKind::temperature)) &&
           std::ranges::any_of(comparison.standings,
                               [](const auto& each) { return each.bins >= leastBinsToStandOut; });
}

std::vector<PeerOutlier> peerOutliersIn(std::span<const Comparison> comparisons) {
    std::vector<PeerOutlier> peerOutliers;
    for (const auto& comparison : comparisons) {
        for (const auto& standing : comparison.standings) {
            if (standing.standsOut) {
                peerOutliers.push_back(outlierOf(comparison, standing));
            }
        }
    }
    std::ranges::stable_sort(peerOutliers, std::greater(),
                             [](const PeerOutlier& outlier) { return std::abs(outlier.z); });
    return peerOutliers;
}

} // namespace faultline::telemetry
