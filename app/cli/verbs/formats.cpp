#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/workbench/sources.h"

namespace faultline::cli {

int runFormats(Call& call) {
    Output output(call);
    call.parse();
    output.print("formats", formatTable());
    return exitDone;
}

} // namespace faultline::cli
