// What the script of `faultline health script` prints with --dry-run: a line for each check.
#include "core/base/text.h"
#include "core/ingest/checks/transcript.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace health_dry_run {
namespace {

const RE2 passLine(R"(pass  ([\w.-]+))");
// A line that was cut, or whose reason runs over several lines, is a failure all the same.
const RE2 failLine(R"(FAIL  ([\w.-]+): ?(.*?)(?: \(action: (\w+)\).*)?)");

bool detect(const Sample& sample) {
    static const RE2 own(R"((?:\S+: )?(?:pass  [\w.-]+|FAIL  [\w.-]+: .* \(action: \w+\)))");
    if (!contains(sample.text(), "pass  ") && !contains(sample.text(), "FAIL  ")) {
        return false;
    }
    const auto lines = split(trim(sample.text()), '\n');
    const auto fitting =
        std::ranges::count_if(lines, [](std::string_view line) { return RE2::FullMatch(trim(line), own); });
    return fitting * 2 > std::ssize(lines);
}

void read(const Transcript& transcript) {
    LineNumber lastPass = 0;
    bool failed = false;
    for (const auto& [text, number] : transcript.rows) {
        CheckResult result{.tool = std::string(healthScriptName)};
        if (std::string action;
            RE2::FullMatch(trim(text), failLine, &result.check, &result.detail, &action)) {
            result.outcome = CheckResult::Outcome::failed;
            result.fault = action == "warn" || action == "log" ? "check_warning" : "";
            failed = failed || result.fault.empty();
            transcript.add(number, std::move(result));
        } else if (RE2::FullMatch(trim(text), passLine, &result.check)) {
            lastPass = number;
            transcript.add(number, std::move(result));
        }
    }
    if (lastPass > 0 && !failed) {
        transcript.add(lastPass, {.tool = std::string(healthScriptName), .check = std::string(allChecks)});
    }
}

} // namespace
} // namespace health_dry_run

const Format healthDryRunFormat = transcriptFormat("health-dry-run", "a dry run of Faultline's health script",
                                                   health_dry_run::detect, health_dry_run::read);

} // namespace faultline::ingest
