// Finds the lines that a node writes at a steady period. Only their absence shows that it was down.
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/survey_steps.h"
#include "core/logstore/templates/shape.h"

#include <atomic>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// Fewer are no heartbeat.
constexpr std::int64_t leastEvenGaps = 5;

bool isOfCron(std::string_view shape) {
    return contains(lower(templates::programOf(shape)), "cron");
}

/// The kinds that may be heartbeats. Repeating errors and job lines are steady too, but stop on a live node.
std::vector<bool> possibleHeartbeats(const Log& log) {
    return log.perKind([&](const LineKind& kind) {
        if (log.templates[indexOf(kind.phrase)].lines <= leastEvenGaps) {
            return false;
        }
        const auto shape = log.shapes[kind.shape];
        const auto program = lower(templates::programOf(shape));
        const bool ofJobs = program.starts_with("slurm") || program.starts_with("pbs") ||
                            program.starts_with("sge") || contains(shape, "prolog") ||
                            contains(shape, "epilog");
        const bool isFault =
            kind.severity >= Severity::warning || (kind.signature != nullptr && !kind.signature->guess &&
                                                   kind.signature->cause != Signature::Cause::none);
        return isOfCron(shape) || (program != "kernel" && !ofJobs && !isFault);
    });
}

/// How evenly the lines of one template or shape follow each other.
class Periodicity {
public:
    Periodicity(Time first, bool ofCron) : lastLine_(first), lastBeat_(first), ofCron_(ofCron) {}

    void add(Time time) {
        // One run of a cron job may write the same line several times.
        if (time - std::exchange(lastLine_, time) < 2s) {
            return;
        }
        const auto gap = time - std::exchange(lastBeat_, time);
        ++gaps_;
        allTime_ += gap;
        breaks_ += evenGaps_ > 0 && gap > period() * 5 ? 1 : 0;
        if (abs(gap - std::exchange(lastGap_, gap)) <= gap / 8 && gap <= longestPeriod + 5min) {
            ++evenGaps_;
            evenTime_ += gap;
        }
    }

    /// Whether most gaps match the gap before. For random lines, only about one gap in sixteen does.
    bool isSteady(Duration leastTime) const {
        return evenGaps_ >= leastEvenGaps && evenGaps_ * 10 >= gaps_ * 6 && evenTime_ >= leastTime;
    }
    /// Whether the lines stop and start again, as those of a job's program do.
    bool isIntermittent() const { return !ofCron_ && breaks_ >= 3 && evenTime_ * 5 < allTime_ * 4; }
    Duration evenTime() const { return evenTime_; }
    Duration period() const { return evenTime_ / evenGaps_; }

private:
    static constexpr Duration longestPeriod = 3h;

    Time lastLine_;
    Time lastBeat_;
    bool ofCron_;
    Duration lastGap_{};
    std::int64_t gaps_ = 0;
    std::int64_t evenGaps_ = 0;
    Duration evenTime_{};
    Duration allTime_{};
    std::int64_t breaks_ = 0;
};

/// What a kind of line would be as a heartbeat.
struct BeatOfKind {
    static constexpr std::uint32_t none = UINT32_MAX;
    /// As for Heartbeat. `none` for a kind that can be none.
    std::uint32_t key = none;
    bool ofCron = false;
};

struct LinesOfNode {
    std::vector<std::uint32_t> kinds;
    std::vector<Time> times;
};

/// Finds the heartbeats of one node after another, by template or by shape.
class HeartbeatFinder {
public:
    HeartbeatFinder(std::span<const BeatOfKind> beats, std::size_t keys, bool byShape)
        : beats_(beats), places_(keys, BeatOfKind::none), byShape_(byShape) {}

    bool find(NodeCadence& cadence, const LinesOfNode& lines);

private:
    std::vector<std::pair<std::uint32_t, Periodicity>> periodicitiesOf(const LinesOfNode& lines) {
        std::vector<std::pair<std::uint32_t, Periodicity>> found;
        for (std::size_t at = 0; at < lines.kinds.size(); ++at) {
            const auto [key, ofCron] = beats_[lines.kinds[at]];
            if (key == BeatOfKind::none) {
                continue;
            }
            if (places_[key] == BeatOfKind::none) {
                places_[key] = static_cast<std::uint32_t>(found.size());
                found.emplace_back(key, Periodicity(lines.times[at], ofCron));
            } else {
                found[places_[key]].second.add(lines.times[at]);
            }
        }
        std::ranges::for_each(found, [&](const auto& entry) { places_[entry.first] = BeatOfKind::none; });
        return found;
    }

    std::span<const BeatOfKind> beats_;
    /// By key: its place among the periodicities of the node at hand.
    std::vector<std::uint32_t> places_;
    bool byShape_;
};

/// Sets the node's heartbeat: the fastest of those that last about as long as any. False if it has none.
bool HeartbeatFinder::find(NodeCadence& cadence, const LinesOfNode& lines) {
    auto periodicities = periodicitiesOf(lines);
    // One burst in a long log is no heartbeat, however even it is.
    const auto leastTime = std::clamp<Duration>(durationOfSeconds(secondsIn(cadence.covered) / 10), 5min, 6h);
    std::erase_if(periodicities, [&](const auto& entry) {
        return !entry.second.isSteady(leastTime) || entry.second.isIntermittent();
    });
    const auto longest = maxOf(periodicities, [](const auto& entry) { return entry.second.evenTime(); });
    std::optional<std::pair<Duration, std::uint32_t>> fastest;
    for (const auto& [key, periodicity] : periodicities) {
        if (const std::pair own(periodicity.period(), key);
            periodicity.evenTime() * 10 >= longest * 9 && (!fastest || own < *fastest)) {
            fastest = own;
        }
    }
    if (fastest) {
        cadence.heartbeatPeriod = std::max<Duration>(fastest->first, 20s);
        cadence.heartbeat = {fastest->second, byShape_};
    }
    return fastest.has_value();
}

bool beatsWithin(const Activity& activity, const NodeCadence& cadence, const Period& period) {
    const auto& log = *activity.log;
    return std::ranges::any_of(log.within(cadence.rows, period),
                               [&](LogRow row) { return cadence.heartbeat.has(log.kind(row)); });
}

} // namespace

void findHeartbeats(Activity& activity) {
    const auto& log = *activity.log;
    const auto mayBeat = possibleHeartbeats(log);
    std::vector<BeatOfKind> byTemplate(log.kinds.size());
    auto byShape = byTemplate;
    for (const auto at :
         indexesWhere(mayBeat.size(), [&](std::size_t kind) -> bool { return mayBeat[kind]; })) {
        const auto& kind = log.kinds[at];
        byTemplate[at] = {Heartbeat::keyOf(kind, false), isOfCron(log.shapes[kind.shape])};
        byShape[at] = {Heartbeat::keyOf(kind, true), byTemplate[at].ofCron};
    }
    std::atomic<std::size_t> next = 0;
    parallelFor(coreCount(), [&](std::size_t) {
        HeartbeatFinder ofTemplates(byTemplate, log.templates.size(), false);
        HeartbeatFinder ofShapes(byShape, log.shapes.size(), true);
        for (auto node = next++; node < activity.cadences.size(); node = next++) {
            auto& cadence = activity.cadences[node];
            const auto rows = cadence.covered.empty() ? std::vector<LogRow>() : cadence.rows.all();
            const LinesOfNode lines{log.kindIndexes(rows), log.clockTimes(rows)};
            // Retry by shape: one template may hold several cron jobs, each steady alone but uneven together.
            if (!rows.empty() && !ofTemplates.find(cadence, lines)) {
                ofShapes.find(cadence, lines);
            }
        }
    });
}

void markLostHeartbeats(const Activity& activity, std::span<Pause> pauses) {
    auto cameBack = Time::min();
    for (auto& pause : pauses) {
        const auto& cadence = activity.cadence(pause.node);
        if (!cadence.heartbeatPeriod) {
            return;
        }
        // Long enough for two heartbeats in a row to be lost.
        const auto reach = *cadence.heartbeatPeriod * 7 / 2;
        const auto [start, end] = pause.period;
        pause.lostHeartbeat =
            (cameBack >= start - reach || beatsWithin(activity, cadence, {start - reach, start})) &&
            (end + reach >= cadence.watched.end || beatsWithin(activity, cadence, {end, end + reach}));
        cameBack = pause.boot ? end : cameBack;
    }
}

} // namespace faultline::failures
