#include "core/ingest/grid_engine_jobs.h"

#include "core/base/number.h"
#include "core/ingest/accounting.h"

#include <algorithm>

namespace faultline::ingest {
namespace grid_engine {
namespace {

/// Slurm's name for the job's state. The codes are those of sge_status(5); 44 and 46 are Univa's.
std::string_view stateOf(std::int64_t failure, std::int64_t status, std::string_view deletedBy) {
    const bool byMaster = deletedBy.starts_with("qmaster@");
    switch (failure) {
    case 24: return "REQUEUED";
    // The master reschedules a job by itself when its host has stopped answering.
    case 25: return byMaster ? "NODE_FAIL" : "REQUEUED";
    // The job exceeded a limit of its queue, usually the run time.
    case 37:
    case 44: return "TIMEOUT";
    case 46: return "OUT_OF_MEMORY";
    default: break;
    }
    if (failure == 0 && status == 0) {
        return "COMPLETED";
    }
    if (byMaster || deletedBy.starts_with("execd@")) {
        return "TIMEOUT";
    }
    return deletedBy.empty() ? "FAILED" : "CANCELLED";
}

Job jobOf(Parse& file, const GridEngineJobs::Record& record) {
    const auto number = accountingNumber(record.jobNumber, "job_number");
    const auto status = accountingNumber(record.exitStatus, "exit_status");
    const auto task = parseInteger(record.taskNumber).value_or(0);
    const bool signalled = status > 128 && status < 192;
    Job job{.id = task > 0 ? fmt::format("{}_{}", number, task) : std::to_string(number),
            .name = record.jobName,
            .user = record.owner,
            .queue = record.qname,
            .state =
                std::string(stateOf(accountingNumber(record.failed, "failed"), status, record.deletedBy)),
            .submit = accountingTime(record.submissionTime, "submission_time"),
            .start = accountingTime(record.startTime, "start_time"),
            .end = accountingTime(record.endTime, "end_time"),
            .cpus = parseInteger(record.slots),
            .exitCode = signalled ? 0 : static_cast<int>(status),
            .signal = signalled ? static_cast<int>(status - 128) : 0};
    if (!record.hostname.empty() && record.hostname != "UNKNOWN") {
        job.nodes = {file.node(record.hostname)};
    }
    return job;
}

} // namespace
} // namespace grid_engine

void GridEngineJobs::add(LineNumber line, const Record& record) {
    auto job = grid_engine::jobOf(*file_, record);
    job.evidence = file_->at(line);
    if (!record.peTaskId.empty() && record.peTaskId != "NONE") {
        std::ranges::copy(job.nodes, std::back_inserter(nodesOfTasks_[job.id]));
        return;
    }
    if (const auto tasks = nodesOfTasks_.extract(job.id)) {
        std::ranges::copy(tasks.mapped(), std::back_inserter(job.nodes));
    }
    file_->records.jobs.push_back(std::move(job));
}

} // namespace faultline::ingest
