#include "app/cli/inputs.h"
#include "app/cli/interrupt.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "app/cli/verbs.h"
#include "core/workbench/sources.h"
#include "core/base/error.h"

namespace faultline::cli {

int runUpgrade(Call& call) {
    std::string casePath;
    call.option("CASE", casePath, "", "The *.faultline case");
    Output output(call);
    call.parse();
    if (casePath.empty()) {
        fail("upgrade needs a case: faultline upgrade CASE");
    }
    const auto inquiry = openCase(casePath, Inquiry::Access::write);
    if (inquiry->isReadOnly()) {
        fail("{}: the case is read-only: upgrade a copy of it", casePath);
    }
    if (inquiry->noteOnOpening().empty()) {
        Progress progress;
        const CancelOnInterrupt interruptible(progress);
        const ProgressLine shown(progress, "reading the sources again");
        inquiry->deriveAgain(progress);
    }
    const auto snapshot = inquiry->ask({}, {}).snapshot;
    output.print("sources", sourceTable(snapshot->sources()));
    tell(casePath + ": " + summarise(snapshot->sources()));
    return exitDone;
}

} // namespace faultline::cli
