#include "core/catalog/faults.h"

#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"

namespace faultline::cli {

int runFaults(Call& call) {
    Output output(call);
    Inputs inputs(call, "A case, for the faults that travel with it");
    call.parse();
    Settings settings;
    inputs.settings().apply(settings);
    const auto request = inputs.any() ? inputs.open().request : Workbench().ask({}, settings);
    const auto faults = catalog::availableFaults(request.settings, request.snapshot->runsKubernetes());
    output.print("faults", catalog::faultTable(*faults));
    return exitDone;
}

} // namespace faultline::cli
