// lsb.acct of LSF and OpenLava: a line of fields for each event, of which JOB_FINISH is read.
#include "core/base/text.h"
#include "core/ingest/accounting.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::ingest {
namespace lsf {
namespace {

bool isRecord(std::string_view text) {
    static const RE2 start(R"(^"[A-Z][A-Z_2]+" "\d[\d.]*" \d{9,} )");
    return RE2::PartialMatch(text, start);
}

/// Fields are read in order, since two lists of varying length lie in the middle of a record.
class Fields {
public:
    explicit Fields(std::string_view text) : rest_(text) {}

    bool atEnd() const { return rest_.empty(); }

    std::string text() {
        if (atEnd()) {
            fail("the record is cut short");
        }
        std::string field;
        std::size_t end = 0;
        if (rest_[0] != '"') {
            field = rest_.substr(0, rest_.find(' '));
            end = field.size();
        }
        // A quote inside a field is doubled.
        while (end < rest_.size() && rest_[end] == '"') {
            const auto close = rest_.find('"', end + 1);
            if (close == std::string_view::npos) {
                fail("the record is cut short");
            }
            field.append(end > 0 ? "\"" : "").append(rest_.substr(end + 1, close - end - 1));
            end = close + 1;
        }
        rest_ = trim(rest_.substr(end));
        return field;
    }

    std::int64_t number(std::string_view what) { return accountingNumber(text(), what); }
    std::optional<Time> time(std::string_view what) { return accountingTime(text(), what); }
    void skip(std::int64_t count) {
        for (; count > 0; --count) {
            text();
        }
    }

private:
    std::string_view rest_;
};

/// Slurm's name for the job's state, from exitInfo, which is LSF's TERM_ reason.
std::string_view stateOfExit(std::int64_t reason) {
    static const std::map<std::string_view, std::set<std::int64_t>> reasonsOf = {
        {"PREEMPTED", {1, 2, 3, 34}},
        {"TIMEOUT", {5, 6, 12}},
        {"CANCELLED", {8, 9, 14, 15, 23, 26, 27}},
        {"REQUEUED", {4, 10, 11, 13, 30}},
        {"OUT_OF_MEMORY", {16, 20}},
        {"NODE_FAIL", {19, 22}}};
    const auto found =
        std::ranges::find_if(reasonsOf, [&](const auto& each) { return each.second.contains(reason); });
    return found == reasonsOf.end() ? "FAILED" : found->first;
}

void readEnding(Fields& fields, Job& job) {
    constexpr std::int64_t done = 64;
    const bool succeeded = (fields.number("jStatus") & done) != 0;
    fields.skip(1);
    job.name = fields.text();
    // The command, 19 figures of usage, the mail address and the project.
    fields.skip(22);
    const auto status = fields.number("exitStatus");
    // A queue may count other statuses than 0 as success. They are dropped, or they would mean a failed step.
    job.exitCode = succeeded ? 0 : static_cast<int>((status >> 8) & 0xFF);
    job.signal = succeeded ? 0 : static_cast<int>(status & 0x7F);
    fields.skip(3);
    if (const auto task = fields.number("idx"); task > 0) {
        job.id += fmt::format("_{}", task);
    }
    // OpenLava's record ends before the reason.
    for (int field = 0; field < 8 && !fields.atEnd(); ++field) {
        fields.skip(1);
    }
    const auto reason = fields.atEnd() ? 0 : fields.number("exitInfo");
    job.state = succeeded ? "COMPLETED" : (job.start ? stateOfExit(reason) : "CANCELLED");
}

Job jobOf(Parse& file, Fields& fields) {
    Job job;
    fields.skip(1);
    job.end = fields.time("event time");
    job.id = std::to_string(fields.number("jobId"));
    fields.skip(2);
    job.cpus = fields.number("numProcessors");
    job.submit = fields.time("submitTime");
    fields.skip(2);
    job.start = fields.time("startTime");
    job.user = fields.text();
    job.queue = fields.text();
    fields.skip(9);
    fields.skip(fields.number("numAskedHosts"));
    std::vector<std::string> hosts;
    for (auto left = fields.number("numExHosts"); left > 0; --left) {
        // "16*n1" stands for sixteen slots.
        const auto host = fields.text();
        hosts.push_back(host.substr(host.find('*') + 1));
    }
    readEnding(fields, job);
    for (const auto& host : hosts) {
        if (const auto node = file.node(host); job.nodes.empty() || job.nodes.back() != node) {
            job.nodes.push_back(node);
        }
    }
    return job;
}

void parse(Parse& file) {
    readAccountingLines(file, [&](const Line& line) {
        if (!isRecord(line.text)) {
            fail("not an accounting record");
        }
        if (Fields fields(line.text); fields.text() == "JOB_FINISH") {
            file.records.jobs.push_back(jobOf(file, fields));
            file.records.jobs.back().evidence = file.at(line.number);
        }
    });
}

} // namespace
} // namespace lsf

const Format lsfFormat{"lsf", "LSF's lsb.acct",
                       [](const Sample& sample) { return startsWithRecord(sample, lsf::isRecord); },
                       lsf::parse};

} // namespace faultline::ingest
