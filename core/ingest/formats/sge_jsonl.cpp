// The accounting.jsonl of Open Cluster Scheduler and Gridware Cluster Scheduler: an object on each line, with
// times in microseconds.
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/ingest/accounting.h"
#include "core/ingest/formats/registry.h"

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
        jobs.add(line.number, [&](std::string_view name) {
            // The program writes pe_taskid, and its manual says pe_task_id.
            return record[name == "pe_taskid" && record[name].isNull() ? "pe_task_id" : name].text();
        });
    });
}

} // namespace
} // namespace sge_jsonl

const Format sgeJsonlFormat{"sge-jsonl", "Grid Engine's accounting.jsonl", sge_jsonl::detect,
                            sge_jsonl::parse};

} // namespace faultline::ingest
