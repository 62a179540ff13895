#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/features/nccl/feature.h"
#include "core/features/nccl/present/describe.h"
#include "core/features/outliers/feature.h"

namespace faultline::cli {

int runNccl(Call& call) {
    Output output(call);
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto diagnosis = nccl::diagnosisFor(opened.request);
    if (diagnosis->families.empty()) {
        fail("{}: no NCCL runs{}", opened.title, opened.request.scope == Scope() ? "" : " in the selection");
    }
    const auto gemmIsLow = nccl::gemmLookup(*outliers::gradesFor(opened.request));
    output.print({[&] { return nccl::describe(diagnosis, gemmIsLow, false); },
                  [&] { return nccl::toValue(diagnosis, gemmIsLow); },
                  [&] { return nccl::runTable(diagnosis); }});
    return gate.status(!diagnosis->blame.bad.empty(), diagnosis->families.front().failing > 0);
}

} // namespace faultline::cli
