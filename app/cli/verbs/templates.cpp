#include "app/cli/line_options.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/ranges.h"
#include "core/features/logs/present/describe.h"

namespace faultline::cli {

int runTemplates(Call& call) {
    Output output(call);
    LineOptions lines(call);
    Inputs inputs(call);
    call.parse();
    lines.check();

    const auto opened = inputs.open();
    const auto selection = lines.select(opened);
    // The page lists them all so that another can be chosen; here, --template means only those.
    const auto& chosen = selection->query.filter.templates;
    auto rows = indexesWhere(selection->templates.size(), [&](std::size_t row) {
        const auto& own = selection->log().templates[indexOf(selection->templates[row].id)];
        return chosen.empty() || std::ranges::count(chosen, own.text()) > 0;
    });
    output.print("templates", logs::templateTable(selection, true).pick(std::move(rows)));
    return exitDone;
}

} // namespace faultline::cli
