// The record that the script of `faultline health script` keeps: a line for each failed check, with what was
// done.
#include "core/ingest/accounting.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace health_log {
namespace {

const RE2 entry(
    fmt::format(R"((?:\S+: )?(\S+) (\S+) {}: job=(\S*) action=(\S+) illness=(\S*) check=(.*?) reason=(.*))",
                healthScriptName));

bool detect(const Sample& sample) {
    return startsWithRecord(sample, [](std::string_view text) { return RE2::FullMatch(text, entry); });
}

void parse(Parse& file) {
    const auto clock = file.options().timeContext();
    readAccountingLines(file, [&](const Line& line) {
        CheckResult result{.tool = std::string(healthScriptName),
                           .outcome = CheckResult::Outcome::failed,
                           .evidence = file.at(line.number)};
        std::string time;
        std::string host;
        if (!RE2::FullMatch(line.text, entry, &time, &host, &result.job, &result.action, &result.illness,
                            &result.check, &result.detail)) {
            fail("not a line of the health script's");
        }
        result.time = parseTime(time, clock);
        if (!result.time) {
            fail("'{}' is not a time", time);
        }
        result.node = file.node(host);
        result.fault = result.action == "warned" || result.action == "logged" ? "check_warning" : "";
        file.records.checks.push_back(std::move(result));
    });
}

} // namespace
} // namespace health_log

const Format healthLogFormat{"health-log", "the log of Faultline's health script", health_log::detect,
                             health_log::parse};

} // namespace faultline::ingest
