#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/model/error.h"

namespace faultline::cli {

int runBaselines(Call& call) {
    std::string name;
    std::string file;
    call.option("--make", name, "NAME", "Make a baseline of this name from the medians of the inputs");
    call.option("-o,--output", file, "FILE", "Add it to this file, and not to your own baselines");
    Output output(call);
    Inputs inputs(call);
    call.parse();
    if (name.empty()) {
        if (inputs.any()) {
            fail("to make a baseline from these inputs, name it: --make NAME");
        }
        output.print("baselines", catalog::describe(inputs.settings().baselines()));
        return exitDone;
    }
    const auto opened = inputs.open();
    const auto baseline = outliers::baselineFrom(opened.inquiry->fleets(opened.question), name);
    const auto path = file.empty() ? catalog::userBaselineFile() : std::filesystem::path(file);
    catalog::saveBaseline(path, baseline);
    tell(fmt::format("added {} to {}", name, path.string()));
    output.print("baselines", catalog::describe({baseline}));
    return exitDone;
}

} // namespace faultline::cli
