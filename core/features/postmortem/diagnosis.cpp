#include "core/features/postmortem/diagnosis.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/postmortem/blame.h"
#include "core/features/postmortem/ranks.h"
#include "core/features/postmortem/root_cause.h"
#include "core/features/postmortem/stall.h"

#include <fmt/format.h>

namespace faultline::postmortem {
namespace {

using namespace std::chrono_literals;

void restate(Diagnosis& diagnosis, DeathCause cause, std::string title, Evidence evidence) {
    diagnosis.cause = cause;
    diagnosis.title = std::move(title);
    diagnosis.evidence.insert(diagnosis.evidence.begin(), evidence);
}

/// A file that stops short, with no word of why.
void judgeEnd(Diagnosis& diagnosis, const JobOutput& job, const Attempt& attempt, const Snapshot& snapshot) {
    const auto finished =
        std::ranges::find(attempt.events | std::views::reverse, Role::finished, &Event::role);
    if (finished != attempt.events.rend()) {
        restate(diagnosis, DeathCause::none, "It finished", finished->evidence);
        return;
    }
    diagnosis.title = "Its output shows no failure";
    if (job.files == nullptr || &attempt != &job.attempts.back()) {
        return;
    }
    if (job.files->outputs.empty()) {
        restate(diagnosis, DeathCause::unknown, "No rank is seen to wait for another",
                {job.files->sources[0], 1});
    } else if (attempt.brokeOff) {
        restate(diagnosis, DeathCause::unknown,
                "Its output breaks off, so it may be cut short or still running", *attempt.brokeOff);
    }
    for (const auto id : job.files->sources) {
        if (const auto& source = snapshot.source(id);
            !source.provenance.cut.empty() && diagnosis.cause == DeathCause::none) {
            restate(diagnosis, DeathCause::unknown,
                    "Its output was cut short, and shows no failure up to there", {id, source.lines});
        }
    }
}

/// The scheduler knows of decisions that leave no line, but its state for a crash says less than the output.
void judgeByRecord(Diagnosis& diagnosis, const Job& record) {
    const auto cause = diagnosis.cause;
    const auto stated = causeOfState(record.state);
    const bool isOpen =
        cause == DeathCause::none || cause == DeathCause::unknown || cause == DeathCause::cancelled;
    if (stated) {
        const auto ofRecord = *stated;
        const bool explains = (ofRecord == DeathCause::nodeLost &&
                               (cause == DeathCause::hang || cause == DeathCause::network)) ||
                              (ofRecord == DeathCause::hostMemory && cause == DeathCause::hang);
        if (ofRecord != cause && (isOpen || explains)) {
            const auto ofOutput = diagnosis.root != nullptr ? diagnosis.evidence : std::vector<Evidence>();
            diagnosis.cause = ofRecord;
            diagnosis.title = "The scheduler's record says " + record.state;
            diagnosis.ranks.resize(ofRecord == DeathCause::hostMemory ? diagnosis.ranks.size() : 0);
            diagnosis.origins.resize(ofRecord == DeathCause::hostMemory ? diagnosis.origins.size() : 0);
            diagnosis.evidence = {record.evidence};
            append(diagnosis.evidence, ofOutput);
            return;
        }
    } else if (diagnosis.root == nullptr && record.state == "COMPLETED") {
        diagnosis.evidence.clear();
        restate(diagnosis, DeathCause::none, "It completed", record.evidence);
        return;
    } else if (cause == DeathCause::none && !record.state.empty()) {
        restate(diagnosis, DeathCause::unknown,
                record.unfinished() ? "It had not ended when its record was written"
                                    : "The scheduler says that it failed, and nothing says why",
                record.evidence);
        return;
    }
    diagnosis.evidence.push_back(record.evidence);
}

std::optional<Time> endOf(const Diagnosis& diagnosis, const Attempt& attempt) {
    if (diagnosis.root != nullptr && diagnosis.root->hasOwnTime) {
        return diagnosis.root->time();
    }
    return attempt.record != nullptr && attempt.endsRecord ? attempt.record->end : std::nullopt;
}

/// A job that reported steadily, and then not at all until its time was up, hung.
void judgeSilence(Diagnosis& diagnosis, const Attempt& attempt) {
    constexpr std::size_t leastReports = 3;
    const auto& pace = attempt.pace;
    const auto end = endOf(diagnosis, attempt);
    if (!end || !pace.lastHeard || pace.reports < leastReports) {
        return;
    }
    // A simulation may print its own dates.
    const auto silence = *end - pace.lastHeard->time;
    if (silence < std::max<Duration>(20min, 10 * pace.longestGap) || silence > std::chrono::days(14)) {
        return;
    }
    diagnosis.notes.emplace_back(
        fmt::format("It had printed nothing for {}, and before that it never paused for more than {}.",
                    displayDuration(silence), displayDuration(pace.longestGap)));
    if (diagnosis.cause == DeathCause::timeLimit) {
        diagnosis.cause = DeathCause::hang;
        diagnosis.title = "It stalled until its time limit";
        diagnosis.evidence.push_back(attempt.lastHeard);
        diagnosis.when = {pace.lastHeard->time, pace.lastHeard->time + pace.longestGap};
    }
}

/// A line without a time was printed after the last one that has one, and shortly before the next.
std::optional<Period> whenOf(const Diagnosis& diagnosis, const Attempt& attempt) {
    const auto* root = diagnosis.root;
    auto latest = endOf(diagnosis, attempt);
    if (root == nullptr) {
        return latest ? std::optional(Period{*latest, *latest}) : std::nullopt;
    }
    if (!root->hasOwnTime && root->nextStamp) {
        latest = root->nextStamp->time;
    }
    latest = latest ? latest : (attempt.period ? std::optional(attempt.period->end) : std::nullopt);
    if (!latest) {
        return std::nullopt;
    }
    auto time = *latest - root->said().waited;
    for (const auto& event : attempt.events) {
        if (event.role() == Role::timeout && event.hasOwnTime && !event.wasSurvived() &&
            (!root->hasOwnTime || root->role() == Role::timeout)) {
            time = std::min(time, event.stamp->time - event.said().waited);
        }
    }
    const auto earliest =
        root->hasOwnTime ? time : std::max(root->time().value_or(time - 2min), time - 10min);
    return Period{std::min(earliest, time), time};
}

void adopt(Diagnosis& diagnosis, Stall stall, const JobOutput& job, const Attempt& attempt) {
    const bool isNews = diagnosis.root == nullptr || stall.cause != DeathCause::hang;
    if (isNews || (diagnosis.cause != DeathCause::hang && diagnosis.cause != DeathCause::unknown)) {
        diagnosis.cause = stall.cause;
        diagnosis.title = stall.title;
        diagnosis.evidence.resize(
            diagnosis.root == nullptr && attempt.record == nullptr ? 0 : diagnosis.evidence.size());
    }
    diagnosis.evidence.insert(diagnosis.root == nullptr ? diagnosis.evidence.begin()
                                                        : diagnosis.evidence.end(),
                              stall.evidence.begin(), stall.evidence.end());
    diagnosis.notes.push_back(stall.account);
    diagnosis.ranks = std::move(stall.suspects);
    diagnosis.waiting = std::move(stall.waiting);
    diagnosis.origins = std::move(stall.nodes);
    if (!diagnosis.when && stall.since) {
        diagnosis.when = {*stall.since, *stall.since};
    }
    const RankLayout layout(job, attempt);
    for (const int rank : diagnosis.ranks) {
        if (const auto [node, isInferred] = layout.of(rank); node != noNode) {
            diagnosis.origins.push_back(node);
            diagnosis.areOriginsInferred = diagnosis.areOriginsInferred || isInferred;
        }
    }
    sortUnique(diagnosis.origins);
    // Ranks that stall on many nodes at once have a cause in the program.
    if (!stall.isOfProgram && attempt.nodes.size() > 1 && diagnosis.origins.size() <= 2 &&
        diagnosis.origins.size() * 2 <= attempt.nodes.size()) {
        for (const auto node : diagnosis.origins) {
            diagnosis.watched.push_back({node, "job_silent_rank", "ran a rank that the others waited for"});
        }
    }
}

void findStalledRanks(Diagnosis& diagnosis, const JobOutput& job, const Attempt& attempt,
                      const Snapshot& snapshot) {
    const auto cause = diagnosis.cause;
    const bool hasFinished = std::ranges::count(attempt.events, Role::finished, &Event::role) > 0 ||
                             (attempt.record != nullptr && attempt.record->state == "COMPLETED");
    // A job that is stopped in full flight has collectives pending too, so there only a named rank shows a
    // hang.
    const bool wasStopped = cause == DeathCause::timeLimit || cause == DeathCause::cancelled ||
                            (cause == DeathCause::none && !hasFinished);
    if (cause != DeathCause::hang && !wasStopped &&
        (cause != DeathCause::unknown || !diagnosis.ranks.empty())) {
        return;
    }
    const bool isLast = &attempt == &job.attempts.back();
    std::array stalls = {isLast ? stallInDumps(job) : std::nullopt,
                         isLast ? stallInRas(job, snapshot) : std::nullopt, stallInOutput(job, attempt)};
    const auto strengthOf = [](const std::optional<Stall>& stall) {
        const bool names = stall && (!stall->suspects.empty() || !stall->nodes.empty());
        return std::tuple(names && !stall->isBySilence, names, stall.has_value());
    };
    auto& best = *std::ranges::max_element(stalls, {}, strengthOf);
    if (best && (!wasStopped || std::get<0>(strengthOf(best)))) {
        adopt(diagnosis, std::move(*best), job, attempt);
    }
}

void tellOfClocks(Diagnosis& diagnosis, const Attempt& attempt) {
    const auto signedLength = [](Duration shift) {
        return (shift < Duration() ? "back by " : "forward by ") + displayDuration(std::chrono::abs(shift));
    };
    if (attempt.programShift != Duration()) {
        diagnosis.notes.emplace_back("The program's times were moved " + signedLength(attempt.programShift) +
                                     " to fit Slurm's line.");
    }
    if (attempt.recordShift != Duration()) {
        diagnosis.notes.emplace_back("The output's times were moved " + signedLength(attempt.recordShift) +
                                     " to fit the scheduler's record.");
    }
}

} // namespace

Diagnosis diagnose(const JobOutput& job, const Attempt& attempt, const fabric::Fabric& fabric) {
    const auto& snapshot = *fabric.snapshot;
    auto diagnosis = findRootCause(attempt);
    if (diagnosis.root == nullptr) {
        judgeEnd(diagnosis, job, attempt, snapshot);
    }
    if (attempt.record != nullptr && attempt.endsRecord) {
        judgeByRecord(diagnosis, *attempt.record);
    }
    diagnosis.when = whenOf(diagnosis, attempt);
    if (diagnosis.cause == DeathCause::timeLimit || diagnosis.cause == DeathCause::cancelled) {
        judgeSilence(diagnosis, attempt);
    }
    findStalledRanks(diagnosis, job, attempt, snapshot);
    blameNodes(diagnosis, job, attempt, fabric);
    if (diagnosis.cause == DeathCause::nodeLost && diagnosis.blamed.empty() && attempt.record != nullptr &&
        attempt.nodes.size() == 1) {
        diagnosis.origins = attempt.nodes;
        diagnosis.blamed.push_back({attempt.nodes[0], "job_node_lost", "was its only node"});
    }
    if (diagnosis.areOriginsInferred && !diagnosis.origins.empty()) {
        diagnosis.notes.emplace_back(
            "No line says where those ranks ran. Their node is inferred from their numbers.");
    }
    tellOfClocks(diagnosis, attempt);
    return diagnosis;
}

std::optional<DeathCause> causeOfState(std::string_view state) {
    static const std::map<std::string_view, DeathCause> causes = {
        {"TIMEOUT", DeathCause::timeLimit},   {"DEADLINE", DeathCause::timeLimit},
        {"PREEMPTED", DeathCause::preempted}, {"REQUEUED", DeathCause::preempted},
        {"CANCELLED", DeathCause::cancelled}, {"NODE_FAIL", DeathCause::nodeLost},
        {"BOOT_FAIL", DeathCause::nodeLost},  {"OUT_OF_MEMORY", DeathCause::hostMemory}};
    const auto found = causes.find(state);
    return found == causes.end() ? std::nullopt : std::optional(found->second);
}

std::string describeRanks(std::span<const int> ranks) {
    constexpr std::size_t mostRanges = 6;
    const auto list = formatRanks(ranks, mostRanges);
    return list.ends_with("…") ? fmt::format("{} ({})", counted(ranks.size(), "rank"), list)
                               : (ranks.size() == 1 ? "rank " : "ranks ") + list;
}

} // namespace faultline::postmortem
