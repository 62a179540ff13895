// The accounting file of Grid Engine: fields between colons. Univa's and Altair's count time in milliseconds.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/accounting.h"
#include "core/ingest/formats/registry.h"

#include <algorithm>
#include <array>
#include <map>

namespace faultline::ingest {
namespace sge {
namespace {

/// Places in a record, by their names in accounting(5).
const std::map<std::string_view, std::size_t> places = {
    {"qname", 0},      {"hostname", 1},        {"owner", 3},      {"job_name", 4},
    {"job_number", 5}, {"submission_time", 8}, {"start_time", 9}, {"end_time", 10},
    {"failed", 11},    {"exit_status", 12},    {"slots", 34},     {"task_number", 35}};
constexpr std::size_t categoryPlace = 39;
constexpr std::size_t peTaskIdPlace = 41;

bool isJobRecord(std::span<const std::string_view> fields) {
    constexpr std::array numbers = {"job_number", "submission_time", "start_time",
                                    "end_time",   "failed",          "slots"};
    return fields.size() > peTaskIdPlace && !contains(fields[places.at("qname")], " ") &&
           std::ranges::all_of(numbers, [&](const char* name) { return allDigits(fields[places.at(name)]); });
}

bool detect(const Sample& sample) {
    return startsWithRecord(sample, [](std::string_view text) { return isJobRecord(split(text, ':')); });
}

/// A colon in the category shifts the later fields. The task id follows the first number with a point.
std::string_view peTaskOf(std::span<const std::string_view> fields) {
    const auto later = fields.subspan(categoryPlace + 1);
    const auto waited =
        std::ranges::find_if(later, [](auto field) { return contains(field, ".") && parseNumber(field); });
    return waited != later.end() && waited + 1 != later.end() ? waited[1] : "";
}

void parse(Parse& file) {
    GridEngineJobs jobs(file);
    readAccountingLines(file, [&](const Line& line) {
        const auto fields = split(line.text, ':');
        if (!isJobRecord(fields)) {
            fail("the record is cut short, or is not a job's");
        }
        jobs.add(line.number, [&](std::string_view name) {
            const auto place = places.find(name);
            return std::string(place != places.end() ? fields[place->second]
                                                     : (name == "pe_taskid" ? peTaskOf(fields) : ""));
        });
    });
}

} // namespace
} // namespace sge

const Format sgeFormat{"sge", "Grid Engine's accounting file", sge::detect, sge::parse};

} // namespace faultline::ingest
