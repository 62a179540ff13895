#include "core/features/inputs/sources.h"

#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"

namespace faultline::cli {

int runSources(Call& call) {
    Output output(call);
    Inputs inputs(call);
    call.parse();
    output.print("sources", sourceTable(inputs.open(true).request.snapshot->sources()));
    return exitDone;
}

} // namespace faultline::cli
