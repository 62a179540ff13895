// The accounting.jsonl of Open Cluster Scheduler and Gridware Cluster Scheduler: an object on each line, with
// times in microseconds.
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/accounting.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/grid_engine_jobs.h"

namespace faultline::ingest {
namespace sge_jsonl {
namespace {

bool isRecord(std::string_view text) {
    return text.starts_with('{') && contains(text, "\"job_number\"") && contains(text, "\"qname\"");
}

bool detect(const Sample& sample) {
    return contains(sample.text(), "\"job_number\"") && startsWithRecord(sample, isRecord);
}

void parse(Parse& file) {
    GridEngineJobs jobs(file);
    readAccountingLines(file, [&](const Line& line) {
        if (!isRecord(line.text) || !line.text.ends_with('}')) {
            fail("the record is cut short, or is not a job's");
        }
        const auto record = parseJson(line.text);
        const auto field = [&](std::string_view key) { return record[key].text(); };
        jobs.add(line.number, {.qname = field("qname"),
                               .hostname = field("hostname"),
                               .owner = field("owner"),
                               .jobName = field("job_name"),
                               .jobNumber = field("job_number"),
                               .taskNumber = field("task_number"),
                               .submissionTime = field("submission_time"),
                               .startTime = field("start_time"),
                               .endTime = field("end_time"),
                               .failed = field("failed"),
                               .exitStatus = field("exit_status"),
                               .slots = field("slots"),
                               // The program writes pe_taskid, and its manual says pe_task_id.
                               .peTaskId = field(record["pe_taskid"].isNull() ? "pe_task_id" : "pe_taskid"),
                               .deletedBy = field("deleted_by")});
    });
}

} // namespace
} // namespace sge_jsonl

const Format sgeJsonlFormat{"sge-jsonl", "Grid Engine's accounting.jsonl", sge_jsonl::detect,
                            sge_jsonl::parse};

} // namespace faultline::ingest
