#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/progress.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/features/inputs/sources.h"

namespace faultline::cli {

int runUpgrade(Call& call) {
    std::string casePath;
    call.option("CASE", casePath, "", "The *.faultline case");
    Output output(call);
    call.parse();
    if (casePath.empty()) {
        fail("upgrade needs a case: faultline upgrade CASE");
    }
    const auto workbench = openCase(casePath, Workbench::Access::write);
    if (workbench->isReadOnly()) {
        fail("{}: the case is read-only: upgrade a copy of it", casePath);
    }
    if (workbench->noteOnOpening().empty()) {
        InterruptibleProgress progress;
        const ProgressLine shown(progress, "reading the sources again");
        workbench->deriveAgain(progress);
    }
    const auto snapshot = workbench->ask({}, {}).snapshot;
    output.print("sources", sourceTable(snapshot->sources()));
    tell(casePath + ": " + summarise(snapshot->sources()));
    return exitDone;
}

} // namespace faultline::cli
