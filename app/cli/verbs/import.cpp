#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/workbench/sources.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace faultline::cli {

namespace {

/// Empty for a case without logs.
std::string logsInWords(Inquiry& inquiry, const Settings& settings) {
    if (!inquiry.hasLogs()) {
        return {};
    }
    const auto question = inquiry.ask({}, settings);
    std::size_t lines = 0;
    for (const auto& log : question.snapshot->records().logs) {
        lines += question.snapshot->source(log.source).lines;
    }
    return fmt::format("; its log files have {} in {}", counted(lines, "line"),
                       counted(inquiry.countTemplates(question), "template"));
}

} // namespace

int runImport(Call& call) {
    std::string casePath;
    std::vector<std::string> names;
    call.option("CASE", casePath, "", "The *.faultline case; it is made if need be");
    call.option("PATH", names, "", "Files, folders and archives; - is standard input");
    Output output(call);
    ReadingOptions reading(call);
    SettingOptions settingOptions(call);
    call.parse();
    if (names.empty()) {
        fail("import needs a case and something to read: faultline import CASE PATH...");
    }
    const auto paths = existingPaths(names);
    const auto options = reading.get();

    NewCaseGuard guard(casePath);
    const auto opened = openCase(casePath, Inquiry::Access::create);
    auto& inquiry = *opened;
    const auto earlier = inquiry.settings();
    auto settings = earlier;
    settingOptions.apply(settings);
    const auto outcome = importAndTell(inquiry, paths, options, output.isForPeople());
    const bool usable = std::ranges::any_of(
        outcome, [](const Source& s) { return s.usable() || s.status == SourceStatus::duplicate; });
    if (usable) {
        guard.keep();
    }
    if (usable && settings != earlier) {
        inquiry.saveSettings(earlier, settings);
    }
    output.print("sources", sourceTable(outcome));
    if (!usable) {
        fail("{}", outcome.size() == 1 && output.isForPeople()
                       ? outcome[0].warnings.at(0)
                       : join(names, ", ") + ": nothing usable was found");
    }
    tell(casePath + ": " + summarise(outcome) + logsInWords(inquiry, settings));
    return exitDone;
}

} // namespace faultline::cli
