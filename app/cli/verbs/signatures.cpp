#include "core/catalog/signatures.h"

#include "app/cli/line_options.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/features/logs/feature.h"

namespace faultline::cli {

int runSignatures(Call& call) {
    Output output(call);
    Inputs inputs(call);
    call.parse();
    if (!inputs.any()) {
        Settings settings;
        inputs.settings().apply(settings);
        output.print("signatures", logs::signatureTable(catalog::availableSignatures(settings)));
        return exitDone;
    }
    const auto opened = inputs.open();
    logOf(opened);
    output.print("signatures", logs::knownTable(logs::knownFor(opened.request)));
    return exitDone;
}

} // namespace faultline::cli
