#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/inquiry/sources.h"
#include "core/model/error.h"
#include "core/model/text.h"

#include <algorithm>

namespace faultline::cli {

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
    Inquiry inquiry(casePath, Inquiry::Access::create);
    auto settings = inquiry.settings();
    settingOptions.apply(settings);
    const auto outcome = importAndTell(inquiry, paths, options, output.isForPeople());
    const bool usable = std::ranges::any_of(
        outcome, [](const Source& s) { return s.usable() || s.status == SourceStatus::duplicate; });
    if (usable) {
        inquiry.saveSettings(settings);
        guard.keep();
    }
    output.print("sources", sourceTable(outcome));
    if (!usable) {
        fail("{}", outcome.size() == 1 && output.isForPeople()
                       ? outcome[0].warnings.at(0)
                       : join(names, ", ") + ": nothing usable was found");
    }
    tell(casePath + ": " + summarise(outcome));
    return exitDone;
}

} // namespace faultline::cli
