#include "core/features/outliers/chance.h"

#include "core/base/ranges.h"
#include "core/stats/chance_line.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace faultline::outliers {
namespace {

/// Sets PastRun::amongPeers from the runs of the same day or job, since a new driver may speed up all nodes.
void placeRunsAmongPeers(Fleet& fleet) {
    if (std::ranges::none_of(fleet.subjects,
                             [](const Subject& subject) { return subject.runs.size() > 1; })) {
        return;
    }
    using Round = std::pair<std::optional<Time>, std::optional<std::int64_t>>;
    std::map<Round, std::vector<PastRun*>> rounds;
    for (auto& subject : fleet.subjects) {
        for (auto& run : subject.runs) {
            if (run.value && run.whole) {
                rounds[run.time ? Round(std::chrono::floor<std::chrono::days>(*run.time), {})
                                : Round({}, fleet.snapshot->source(run.evidence.source).jobNumber)]
                    .push_back(&run);
            }
        }
    }
    for (const auto& [round, runs] : rounds) {
        if (runs.size() * 2 >= fleet.summary->count) {
            auto values = mapped(runs, [](const PastRun* run) { return *run->value; });
            const double shift = fleet.summary->median - stats::median(std::move(values));
            std::ranges::for_each(runs, [&](PastRun* run) { run->amongPeers = *run->value + shift; });
        }
    }
}

/// Of values printed with few digits, such as 0.02 and 0.03, the difference may be all rounding.
bool differsByLastDigit(double value, double median) {
    return value != 0 && std::abs(value - median) < 1.5 * stats::lastDigitOf(value, median);
}

bool isPastUnlikely(const Fleet& fleet, const Thresholds& lines, double value,
                    std::optional<double> unlikely) {
    const double median = fleet.summary->median;
    return unlikely && fleet.isWorse(value, *unlikely) &&
           std::abs(value - median) * 100 >=
               std::max(lines.countingEffect, lines.leastEffect) * std::abs(median) &&
           !differsByLastDigit(value, median);
}

/// The summary of the values that are not past `line`. Absent if none of `peers` is past it.
std::optional<stats::Summary> summaryWithin(const Fleet& fleet, double line, const stats::Summary& peers) {
    if (!fleet.isWorse(fleet.sign > 0 ? peers.min : peers.max, line)) {
        return std::nullopt;
    }
    return stats::summarise(mappedIfPresent(fleet.subjects, [&](const Subject& subject) {
        const bool isWithin =
            subject.condition == Condition::measured && !fleet.isWorse(*subject.value, line);
        return isWithin ? subject.value : std::nullopt;
    }));
}

} // namespace

void allowForChance(std::span<Fleet> fleets, double chance) {
    constexpr int mostRounds = 3;
    const double comparisons = sumOf(fleets, [](const Fleet& fleet) {
        return fleet.summary ? static_cast<double>(fleet.summary->count) : 0;
    });
    stats::ChanceLines lines;
    for (auto& fleet : fleets) {
        if (!fleet.summary) {
            continue;
        }
        const auto lowIsBad = [&](const stats::Summary& summary) {
            return fleet.sign > 0 ? summary : stats::mirrored(summary);
        };
        const auto lineAt = [&](const stats::Summary& peers, double each) {
            const auto line = lines.lowLine(
                lowIsBad(peers), fleet.gpuSummary ? std::optional(lowIsBad(*fleet.gpuSummary)) : std::nullopt,
                each);
            return line ? std::optional(fleet.sign * *line) : std::nullopt;
        };
        auto left = *fleet.summary;
        fleet.unlikelyOnce = lineAt(left, chance / comparisons);
        // Very bad nodes hide a less bad one, so the threshold is computed again without them.
        for (int round = 0; round < mostRounds && fleet.unlikelyOnce; ++round) {
            const auto rest = summaryWithin(fleet, *fleet.unlikelyOnce, left);
            const auto line = rest ? lineAt(*rest, chance / comparisons) : std::nullopt;
            if (!line || !fleet.isWorse(*fleet.unlikelyOnce, *line)) {
                break;
            }
            left = *rest;
            fleet.unlikelyOnce = line;
        }
        fleet.unlikelyTwice = lineAt(*fleet.summary, std::sqrt(chance / comparisons));
        placeRunsAmongPeers(fleet);
    }
}

bool standsOut(const Fleet& fleet, const Thresholds& lines, double value) {
    if (!fleet.summary || !fleet.isWorse(value, fleet.summary->median)) {
        return false;
    }
    if (!lines.zMoved && !lines.madMoved) {
        return isPastUnlikely(fleet, lines, value, fleet.unlikelyOnce);
    }
    const auto& summary = *fleet.summary;
    return std::abs(value - summary.median) * 100 >= lines.leastEffect * std::abs(summary.median) &&
           ((lines.zMoved && fleet.sign * summary.z(value).value_or(0) < lines.z) ||
            (lines.madMoved && fleet.sign * summary.modifiedZ(value).value_or(0) < lines.mad));
}

bool standsOut(const Fleet& fleet, const Thresholds& lines, const Subject& subject) {
    if (standsOut(fleet, lines, *subject.value)) {
        return true;
    }
    const auto* before = lines.zMoved || lines.madMoved ? nullptr : runBefore(subject);
    return before != nullptr && before->amongPeers &&
           isPastUnlikely(fleet, lines, *subject.value, fleet.unlikelyTwice) &&
           isPastUnlikely(fleet, lines, *before->amongPeers, fleet.unlikelyTwice);
}

const PastRun* runBefore(const Subject& subject) {
    const auto found = std::find_if(subject.runs.rbegin(), subject.runs.rend(),
                                    [](const PastRun& run) { return run.superseded && run.whole; });
    return found == subject.runs.rend() ? nullptr : &*found;
}

} // namespace faultline::outliers
