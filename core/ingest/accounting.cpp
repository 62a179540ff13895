#include "core/ingest/accounting.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

/// Slurm's name for the job's state. The codes are those of sge_status(5); 44 and 46 are Univa's.
/// `deletedBy` is "user@host". Only the JSON has it.
std::string_view gridEngineState(std::int64_t failure, std::int64_t status, std::string_view deletedBy) {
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

Job gridEngineJob(Parse& file, const GridEngineJobs::Record& field) {
    const auto number = accountingNumber(field("job_number"), "job_number");
    const auto status = accountingNumber(field("exit_status"), "exit_status");
    const auto task = parseInteger(field("task_number")).value_or(0);
    const bool signalled = status > 128 && status < 192;
    Job job{.id = task > 0 ? fmt::format("{}_{}", number, task) : std::to_string(number),
            .name = field("job_name"),
            .user = field("owner"),
            .queue = field("qname"),
            .state = std::string(
                gridEngineState(accountingNumber(field("failed"), "failed"), status, field("deleted_by"))),
            .submit = accountingTime(field("submission_time"), "submission_time"),
            .start = accountingTime(field("start_time"), "start_time"),
            .end = accountingTime(field("end_time"), "end_time"),
            .cpus = parseInteger(field("slots")),
            .exitCode = signalled ? 0 : static_cast<int>(status),
            .signal = signalled ? static_cast<int>(status - 128) : 0};
    if (const auto host = field("hostname"); !host.empty() && host != "UNKNOWN") {
        job.nodes = {file.node(host)};
    }
    return job;
}

} // namespace

std::int64_t accountingNumber(std::string_view cell, std::string_view what) {
    const auto number = parseInteger(cell);
    if (!number) {
        fail("its {} is not a whole number: '{}'", what, shortened(cell, 40));
    }
    return *number;
}

std::optional<Time> accountingTime(std::string_view cell, std::string_view what) {
    constexpr std::int64_t secondsEnd = 100'000'000'000;
    const auto count = cell.empty() ? 0 : accountingNumber(cell, what);
    if (count >= secondsEnd * 1'000'000) {
        fail("its {} is not a time: '{}'", what, cell);
    }
    const std::int64_t micros = count < secondsEnd ? 1'000'000 : (count < secondsEnd * 1000 ? 1000 : 1);
    return count <= 0 ? std::nullopt : std::optional(timeFromMicros(count * micros));
}

void readAccountingLines(Parse& file, const std::function<void(const Line&)>& read) {
    while (const auto line = file.lines().next()) {
        file.skipOnError(line->number, [&] {
            if (const auto text = trim(line->text); !text.empty() && !text.starts_with('#')) {
                read({text, line->number, line->ended});
            }
        });
    }
}

bool startsWithRecord(const Sample& sample, const std::function<bool(std::string_view)>& isRecord) {
    int left = 5;
    for (const auto& line : sample.lines()) {
        if (const auto text = trim(line);
            !text.empty() && !text.starts_with('#') && left-- > 0 && isRecord(text)) {
            return true;
        }
    }
    return false;
}

void GridEngineJobs::add(LineNumber line, const Record& field) {
    auto job = gridEngineJob(*file_, field);
    job.evidence = file_->at(line);
    if (const auto task = field("pe_taskid"); !task.empty() && task != "NONE") {
        std::ranges::copy(job.nodes, std::back_inserter(nodesOfTasks_[job.id]));
        return;
    }
    if (const auto tasks = nodesOfTasks_.extract(job.id)) {
        std::ranges::copy(tasks.mapped(), std::back_inserter(job.nodes));
    }
    file_->records.jobs.push_back(std::move(job));
}

} // namespace faultline::ingest
