#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/slurm/controller_log.h"
#include "core/ingest/slurm/words.h"

#include <algorithm>

namespace faultline::ingest::slurm {
namespace {

/// A job that lives on for longer than this after scancel was only sent a signal.
constexpr std::chrono::minutes longestKill(2);

/// Where the job's id starts. Before 18.08 each message had its own spelling.
std::size_t findJobId(std::string_view message) {
    for (const std::string_view key : {"JobId=", "JobID=", "job_id ", "job "}) {
        const auto at = message.find(key);
        if (at != std::string_view::npos && at + key.size() < message.size() &&
            isDigit(message[at + key.size()])) {
            return at + key.size();
        }
    }
    return std::string_view::npos;
}

std::string_view wordAfter(std::string_view text, std::string_view mark) {
    const auto at = text.find(mark);
    const auto rest = at == std::string_view::npos ? "" : text.substr(at + mark.size());
    return rest.substr(0, rest.find(' '));
}

} // namespace

bool LoggedJobs::mayConcern(std::string_view message) {
    return findJobId(message) != std::string_view::npos &&
           containsAny(message, {"job_complete", "llocate", "Started ", "submit_batch_job", "KILL_JOB",
                                 "Time limit exh", "Killing ", "equeu", "preempted", "job_time_limit"});
}

const Job* LoggedJobs::read(Time time, std::string_view message, LineNumber line) {
    const auto at = findJobId(message);
    if (at == std::string_view::npos) {
        return nullptr;
    }
    const auto end = std::min(message.find_first_not_of("0123456789_+", at), message.size());
    Mention mention{time,
                    line,
                    message.substr(0, at),
                    std::string(message.substr(at, end - at)),
                    "",
                    message.substr(end)};
    // "4711_2(4713)". "4711_*" is the part of an array that still waits.
    if (mention.after.starts_with('(')) {
        mention.rawId = mention.after.substr(1, mention.after.find(')') - 1);
    }
    if (mention.id.ends_with('_')) {
        return nullptr;
    }
    if (contains(mention.before, "submit_batch_job")) {
        submitted_[mention.id] = time;
    } else if (contains(mention.before, "Allocate Job") || contains(mention.before, "allocate_resources")) {
        // srun and salloc log no submission, so their request for resources counts as one.
        if (contains(mention.before, "allocate_resources")) {
            submitted_.try_emplace(mention.id, time);
        }
        return start(mention, valueOf(mention.after, "NodeList"), valueOf(mention.after, "Partition"));
    } else if (contains(mention.before, "Started Job")) {
        return start(mention, wordAfter(mention.after, " on "), wordAfter(mention.after, " in "));
    } else {
        readEnd(mention);
    }
    return nullptr;
}

LoggedJobs::Attempt& LoggedJobs::add(const Mention& mention) {
    auto& jobs = file_->records.jobs;
    jobs.push_back(
        {.id = mention.id, .rawId = mention.rawId, .inferred = true, .evidence = file_->at(mention.line)});
    if (const auto found = submitted_.find(mention.id.substr(0, mention.id.find('_')));
        found != submitted_.end()) {
        jobs.back().submit = found->second;
    }
    return attempts_[mention.id] = {jobs.size() - 1};
}

const Job* LoggedJobs::start(const Mention& mention, std::string_view hostlist, std::string_view queue) {
    auto nodes = readNodes(*file_, hostlist);
    if (nodes.empty()) {
        submitted_.try_emplace(mention.id, mention.time);
        return nullptr;
    }
    auto& jobs = file_->records.jobs;
    if (const auto earlier = attempts_.find(mention.id);
        earlier != attempts_.end() && earlier->second.ending == Ending::none) {
        if (jobs[earlier->second.position].start > mention.time - std::chrono::seconds(1)) {
            return nullptr;
        }
        // It must have gone back to the queue, at a time that the log does not give.
        jobs[earlier->second.position].state = "REQUEUED";
    }
    auto& job = jobs[add(mention).position];
    job.state = "RUNNING";
    job.start = mention.time;
    job.nodes = std::move(nodes);
    job.queue = queue;
    job.cpus = parseInteger(valueOf(mention.after, "#CPUs"));
    return &job;
}

void LoggedJobs::readEnd(const Mention& mention) {
    const auto before = [&](std::string_view part) { return contains(mention.before, part); };
    const auto after = [&](std::string_view part) { return contains(mention.after, part); };
    if (before("error:") && !before("Killing")) {
        return;
    }
    if (after("on failed node") || after("on DOWN node") || after("failure of node") ||
        after("node failure")) {
        end(mention, "NODE_FAIL", Ending::sure);
    } else if (before("Time limit exhausted") || before("inactivity time limit")) {
        end(mention, "TIMEOUT", Ending::sure);
    } else if (before("preempted") && (after("has been") || after("had to be killed"))) {
        end(mention, "PREEMPTED", Ending::sure);
    } else if (before("Requeuing") || after("per user/system request")) {
        end(mention, "REQUEUED", Ending::sure);
    } else if (after("on defunct partition") || (before("REQUEST_KILL_JOB") && !before("Security"))) {
        end(mention, "CANCELLED", before("REQUEST_KILL_JOB") ? Ending::asked : Ending::sure);
    } else if (!before("job_complete")) {
        return;
    } else if (after("OOM failure")) {
        end(mention, "OUT_OF_MEMORY", Ending::sure);
    } else if (after("cancelled")) {
        end(mention, "CANCELLED", Ending::sure);
    } else if (after("WEXITSTATUS") || after("WTERMSIG")) {
        const auto status = wordAfter(mention.after, "WEXITSTATUS ");
        const auto signal = wordAfter(mention.after, "WTERMSIG ");
        end(mention, status == "0" ? "COMPLETED" : "FAILED", Ending::exited);
        readExitCode(status.empty() ? fmt::format("0:{}", signal) : fmt::format("{}:0", status),
                     file_->records.jobs[attempts_.at(mention.id).position]);
    }
}

void LoggedJobs::end(const Mention& mention, std::string_view state, Ending ending) {
    if (const auto found = attempts_.find(mention.id); found != attempts_.end()) {
        end(found->second, mention, state, ending);
        return;
    }
    // scancel of an array names no task.
    const auto prefix = mention.id + "_";
    auto task = ending == Ending::asked ? attempts_.lower_bound(prefix) : attempts_.end();
    const auto isTask = [&] { return task != attempts_.end() && task->first.starts_with(prefix); };
    if (!isTask()) {
        end(add(mention), mention, state, ending);
    }
    for (; isTask(); ++task) {
        end(task->second, mention, state, ending);
    }
}

void LoggedJobs::end(Attempt& attempt, const Mention& mention, std::string_view state, Ending ending) {
    auto& job = file_->records.jobs[attempt.position];
    const bool late = job.end && mention.time - *job.end > longestKill;
    // The log has an exit status before its explanation, and a cancel before the exit.
    const bool overrules = attempt.ending == Ending::none || (attempt.ending == Ending::asked && late) ||
                           (attempt.ending == Ending::exited && ending == Ending::sure && !late);
    if (overrules) {
        job.state = state;
        job.end = mention.time;
        attempt.ending = ending;
    }
}

} // namespace faultline::ingest::slurm
