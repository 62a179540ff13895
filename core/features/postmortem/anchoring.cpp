#include "core/features/postmortem/anchoring.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

namespace faultline::postmortem {
namespace {

using namespace std::chrono_literals;

/// A job's last lines and its end are at most this far apart, unless it hung.
constexpr Duration endSlack = 3min;

void forEachStamp(Attempt& attempt, const auto& visit) {
    const auto visitIfSet = [&](std::optional<Stamped>& stamp) {
        if (stamp) {
            visit(*stamp);
        }
    };
    for (auto& event : attempt.events) {
        visitIfSet(event.stamp);
        visitIfSet(event.nextStamp);
    }
    visitIfSet(attempt.pace.lastHeard);
}

/// How far a clock is behind the scheduler's, by what it shows at the moment when the scheduler ended the
/// job.
Duration shiftOf(Clock clock, const Attempt& attempt, const Event& anchor) {
    const auto gapTo = [&](const Stamped& stamp) { return anchor.stamp->time - stamp.time; };
    std::optional<Stamped> last;
    for (const auto& event : attempt.events) {
        // The scheduler reacts at once to a death, and a program to a decision. A time limit comes when it
        // comes.
        const bool isAtOnce =
            anchor.pattern->vague || anchor.role() == Role::echo ||
            (event.evidence.source == anchor.evidence.source && event.evidence.line > anchor.evidence.line);
        if (event.stamp && event.stamp->clock == clock && event.isDeath() && isAtOnce &&
            (event.hasOwnTime || !last)) {
            last = event.stamp;
        }
    }
    if (last) {
        return zoneOffsetNear(gapTo(*last), endSlack).value_or(Duration());
    }
    const auto& pace = attempt.pace;
    return pace.lastHeard && pace.lastHeard->clock == clock
               ? zoneOffsetNear(gapTo(*pace.lastHeard),
                                std::min<Duration>(endSlack, (2 * pace.longestGap) + 30s))
                     .value_or(Duration())
               : Duration();
}

/// How well a record fits an attempt: 0 if the attempt ended within it, and otherwise how far outside.
Duration distanceOf(const Job& record, const Attempt& attempt) {
    const auto end = attempt.period->end;
    return std::max({*record.start - end, end - record.end.value_or(end), Duration()});
}

const Job* recordOf(const Attempt& attempt, std::span<const Job* const> records) {
    const Job* best = nullptr;
    for (const auto* record : records) {
        if (!attempt.period ||
            (record->start && distanceOf(*record, attempt) < 48h &&
             (best == nullptr || distanceOf(*record, attempt) <= distanceOf(*best, attempt)))) {
            best = record;
        }
    }
    return best;
}

void shiftToRecord(Attempt& attempt) {
    const auto& record = *attempt.record;
    if (!attempt.period || !record.end || !attempt.endsRecord) {
        return;
    }
    const auto shift = zoneOffsetNear(*record.end - attempt.period->end, endSlack).value_or(Duration());
    // A program that fell silent ends its lines early, on the right clock too. Slurm's own line does not.
    const bool isStamped = std::ranges::any_of(attempt.events, [](const Event& event) {
        return event.hasOwnTime && (event.stamp->clock == Clock::scheduler || event.role() == Role::exit);
    });
    if (isStamped || attempt.period->start < *record.start - endSlack ||
        distanceOf(record, attempt) > endSlack) {
        attempt.recordShift = shift;
        forEachStamp(attempt, [&](Stamped& stamp) { stamp.time += shift; });
        attempt.period = {attempt.period->start + shift, attempt.period->end + shift};
        attempt.lastCheckpoint =
            attempt.lastCheckpoint ? std::optional(*attempt.lastCheckpoint + shift) : std::nullopt;
    }
}

} // namespace

std::optional<Duration> zoneOffsetNear(Duration gap, Duration slack) {
    using HalfHours = std::chrono::duration<std::int64_t, std::ratio<1800>>;
    const Duration offset = std::chrono::round<HalfHours>(gap);
    // Few zones are half an hour off, and none of those is near UTC.
    const bool isZone =
        std::chrono::abs(offset) <= 14h && (offset % 1h == Duration() || std::chrono::abs(offset) == 330min ||
                                            std::chrono::abs(offset) == 570min);
    return isZone && std::chrono::abs(gap - offset) <= slack ? std::optional(offset) : std::nullopt;
}

void takePace(Attempt& attempt, std::span<const ScannedFile> files) {
    for (const auto& file : files) {
        if (file.progress > 0 && !file.pace.lastHeard) {
            // It went on for an unknown time.
            attempt.pace = {};
            return;
        }
        if (file.pace.lastHeard &&
            (!attempt.pace.lastHeard || file.pace.lastHeard->time > attempt.pace.lastHeard->time)) {
            attempt.pace = file.pace;
            attempt.lastHeard = {file.output->file->evidence.source, file.pace.lastLine};
        }
    }
}

void alignClocks(Attempt& attempt, std::vector<Stamped> stamps) {
    const auto anchor = std::ranges::find_if(attempt.events, [](const Event& event) {
        return event.hasOwnTime && event.stamp->clock == Clock::scheduler;
    });
    if (anchor != attempt.events.end()) {
        const std::array shifts = {shiftOf(Clock::program, attempt, *anchor),
                                   shiftOf(Clock::epoch, attempt, *anchor), Duration()};
        const auto shift = [&](Stamped& stamp) { stamp.time += shifts.at(indexOf(stamp.clock)); };
        forEachStamp(attempt, shift);
        std::ranges::for_each(stamps, shift);
        attempt.programShift = shifts[0] != Duration() ? shifts[0] : shifts[1];
    }
    std::ranges::for_each(stamps,
                          [&](const Stamped& stamp) { widen(attempt.period, {stamp.time, stamp.time}); });
    for (const auto& event : attempt.events) {
        if (event.hasOwnTime) {
            widen(attempt.period, {event.stamp->time, event.stamp->time});
        }
        attempt.lastCheckpoint = event.role() == Role::checkpoint ? event.time() : attempt.lastCheckpoint;
    }
}

RecordIndex::RecordIndex(std::span<const Job> records, std::span<const JobFiles> jobs) {
    for (const auto& job : jobs) {
        auto& own = byId_[job.id];
        if (job.gang) {
            own.push_back(&*job.gang);
        }
    }
    for (const auto& record : byId_.empty() ? std::span<const Job>() : records) {
        // PBS appends its server's name to a number. A pod's name may have dots of its own.
        const auto length = contains(record.id, "/") ? record.id.size() : record.id.find('.');
        for (const auto id :
             {std::string_view(record.id).substr(0, length), std::string_view(record.rawId)}) {
            if (const auto found = byId_.find(id); found != byId_.end()) {
                found->second.push_back(&record);
            }
        }
    }
}

void anchorOnRecords(JobOutput& job, std::span<const Job* const> records) {
    const Job* later = nullptr;
    for (auto& attempt : job.attempts | std::views::reverse) {
        // Without times, a requeued job's attempts are matched in their order.
        const auto* record = recordOf(attempt, records);
        records = !attempt.period && records.size() > 1 ? records.first(records.size() - 1) : records;
        const auto ranThere = [&](NodeId node) { return std::ranges::count(record->nodes, node) > 0; };
        if (record == nullptr || (!attempt.nodes.empty() && !record->nodes.empty() &&
                                  std::ranges::none_of(firstOf(attempt.nodes, 16), ranThere))) {
            continue;
        }
        attempt.record = record;
        attempt.endsRecord = std::exchange(later, record) != record;
        if (record->start) {
            shiftToRecord(attempt);
        }
        if (!record->nodes.empty()) {
            attempt.nodes = record->nodes;
            sortUnique(attempt.nodes);
        }
    }
}

} // namespace faultline::postmortem
