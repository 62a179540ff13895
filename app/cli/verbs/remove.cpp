#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/features/inputs/sources.h"
#include "core/workbench/sources.h"

#include <set>

namespace faultline::cli {

int runRemove(Call& call) {
    std::string casePath;
    std::vector<std::string> names;
    call.option("CASE", casePath, "", "The *.faultline case");
    call.option("SOURCE", names, "", "Files, folders and archives, as `faultline sources` lists them");
    Output output(call);
    call.parse();
    if (names.empty()) {
        fail("remove needs a case and what to take out of it: faultline remove CASE SOURCE...");
    }
    const auto workbench = openCase(casePath, Workbench::Access::write);
    const auto held = [&] { return workbench->ask({}, {}).snapshot->sources(); };
    const auto chosenBy = [&](auto find) {
        const auto sources = held();
        std::vector<Source> chosen;
        std::set<SourceId> seen;
        for (const auto& name : names) {
            std::ranges::copy_if(find(sources, name), std::back_inserter(chosen),
                                 [&](const Source& source) { return seen.insert(source.id).second; });
        }
        return chosen;
    };
    const auto before = held();
    // An earlier copy that comes back may lie in a folder that was named too.
    for (auto chosen = chosenBy(sourcesNamed); !chosen.empty(); chosen = chosenBy(sourcesAt)) {
        Progress progress;
        workbench->remove(chosen, progress);
    }
    const auto left = held();
    std::set<std::string_view> paths;
    std::ranges::for_each(before, [&](const Source& source) { paths.insert(source.path); });
    std::ranges::for_each(left, [&](const Source& source) { paths.erase(source.path); });
    output.print("sources", sourceTable(left));
    tell(fmt::format("{}: removed {}", casePath, counted(paths.size(), "file")));
    return exitDone;
}

} // namespace faultline::cli
