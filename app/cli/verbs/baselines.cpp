#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/features/outliers/feature.h"

namespace faultline::cli {
namespace {

bool holdsBaselines(const std::filesystem::path& path) {
    try {
        std::error_code ignored;
        return std::filesystem::is_regular_file(path, ignored) &&
               !catalog::parseBaselines(readFile(path), path.string()).empty();
    } catch (const Error&) {
        return false;
    }
}

} // namespace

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
    const auto path = file.empty() ? catalog::userBaselineFile() : std::filesystem::path(file);
    // A file of baselines is added to, wherever it lies.
    if (!file.empty() && !holdsBaselines(path)) {
        inputs.refuseToOverwrite(path);
    }
    const auto opened = inputs.open();
    const auto baseline = outliers::baselineFrom(*outliers::fleetsFor(opened.request), name);
    catalog::saveBaseline(path, baseline);
    tell(fmt::format("added {} to {}", name, path.string()));
    output.print("baselines", catalog::describe({baseline}));
    return exitDone;
}

} // namespace faultline::cli
