#include "app/cli/inputs.h"
#include "app/cli/outlier_options.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/cluster/case_settings.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/present/explain.h"
#include "core/features/outliers/present/sections.h"
#include "core/features/outliers/present/tables.h"

namespace faultline::cli {

int runOutliers(Call& call) {
    bool everyRow = false;
    Output output(call);
    call.flag("--all", everyRow, "List every row in the table form, not just the flagged ones");
    Gate gate(call);
    OutlierOptions options(call);
    Inputs inputs(call);
    call.parse();

    auto [workbench, request, title] = inputs.open();
    options.apply(request);
    auto result = *outliers::gradesFor(request);
    std::erase_if(result.tests,
                  [&](const outliers::GradingPtr& test) { return !options.selects(*test->fleet); });
    if (result.tests.empty()) {
        fail("{}: no benchmark results{}", title, request.scope == Scope() ? "" : " in the selection");
    }
    if (const auto* baseline =
            request.settings.text(setting::sku).empty() ? outliers::suggestedBaseline(result) : nullptr) {
        tell(fmt::format("the files name {} GPUs: --sku {} judges them by Azure's baseline too",
                         baseline->gpuModel, baseline->name));
    }
    output.print({[&] {
                      return outliers::describe(result, everyRow ? outliers::Depth::everyRow
                                                                 : outliers::Depth::brief);
                  },
                  [&] {
                      return Value::Record{{"simulated", result.snapshot->simulated()},
                                           {"tests", outliers::toValue(result)}};
                  },
                  [&] { return outliers::subjectTable(result); }});
    return gate.status(result);
}

} // namespace faultline::cli
