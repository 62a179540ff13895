#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/inputs/sources.h"

#include <algorithm>

namespace faultline::cli {

namespace {

/// Empty for a case without logs.
std::string logsInWords(Workbench& workbench, const Settings& settings) {
    if (!workbench.hasLogs()) {
        return {};
    }
    const auto request = workbench.ask({}, settings);
    const auto& snapshot = *request.snapshot;
    const auto lines =
        sumOf(snapshot.records().logs, [&](const LogFile& log) { return snapshot.source(log.source).lines; });
    return fmt::format("; its log files have {} in {}", counted(lines, "line"),
                       counted(workbench.countTemplates(request), "template"));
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
    const auto opened = openCase(casePath, Workbench::Access::create);
    auto& workbench = *opened;
    const auto earlier = workbench.settings();
    auto settings = earlier;
    settingOptions.apply(settings);
    const auto outcome = importAndTell(workbench, paths, options, output.isForPeople());
    const bool usable = std::ranges::any_of(
        outcome, [](const Source& s) { return s.usable() || s.status == SourceStatus::duplicate; });
    if (usable) {
        guard.keep();
    }
    if (usable && settings != earlier) {
        workbench.saveSettings(earlier, settings);
    }
    output.print("sources", sourceTable(outcome));
    if (!usable) {
        fail("{}", outcome.size() == 1 && output.isForPeople()
                       ? outcome[0].warnings.at(0)
                       : join(names, ", ") + ": nothing usable was found");
    }
    tell(casePath + ": " + summarise(outcome) + logsInWords(workbench, settings));
    return exitDone;
}

} // namespace faultline::cli
