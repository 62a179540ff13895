// The accounting file of Grid Engine: fields between colons. Univa's and Altair's count time in milliseconds.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/accounting.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/grid_engine_jobs.h"

#include <algorithm>

namespace faultline::ingest {
namespace sge {
namespace {

/// Places in a record, by their names in accounting(5).
enum Field : std::uint8_t {
    qname = 0,
    hostname = 1,
    owner = 3,
    jobName = 4,
    jobNumber = 5,
    submissionTime = 8,
    startTime = 9,
    endTime = 10,
    failed = 11,
    exitStatus = 12,
    slots = 34,
    taskNumber = 35,
    category = 39,
    peTaskId = 41
};

bool isRecord(std::string_view text) {
    const auto fields = split(text, ':');
    return fields.size() > peTaskId && !contains(fields[qname], " ") &&
           std::ranges::all_of(std::array{jobNumber, submissionTime, startTime, endTime, failed, slots},
                               [&](Field field) { return allDigits(fields[field]); });
}

/// A colon in the category shifts the later fields. The task id follows the first number with a point.
std::string_view peTaskOf(std::span<const std::string_view> fields) {
    const auto later = fields.subspan(category + 1);
    const auto waited =
        std::ranges::find_if(later, [](auto field) { return contains(field, ".") && parseNumber(field); });
    return waited != later.end() && waited + 1 != later.end() ? waited[1] : "";
}

void parse(Parse& file) {
    GridEngineJobs jobs(file);
    readAccountingLines(file, [&](const Line& line) {
        if (!isRecord(line.text)) {
            fail("the record is cut short, or is not a job's");
        }
        const auto fields = split(line.text, ':');
        const auto field = [&](Field place) { return std::string(fields[place]); };
        jobs.add(line.number, {.qname = field(qname),
                               .hostname = field(hostname),
                               .owner = field(owner),
                               .jobName = field(jobName),
                               .jobNumber = field(jobNumber),
                               .taskNumber = field(taskNumber),
                               .submissionTime = field(submissionTime),
                               .startTime = field(startTime),
                               .endTime = field(endTime),
                               .failed = field(failed),
                               .exitStatus = field(exitStatus),
                               .slots = field(slots),
                               .peTaskId = std::string(peTaskOf(fields))});
    });
}

} // namespace
} // namespace sge

const Format sgeFormat{"sge", "Grid Engine's accounting file",
                       [](const Sample& sample) { return startsWithRecord(sample, sge::isRecord); },
                       sge::parse};

} // namespace faultline::ingest
