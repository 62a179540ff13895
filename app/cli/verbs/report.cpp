#include "app/cli/inputs.h"
#include "app/cli/outlier_options.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/model/error.h"

namespace faultline::cli {

int runReport(Call& call) {
    std::string path;
    std::string heading;
    call.option("-o,--output", path, "FILE", "The report; its ending decides its form");
    call.option("--title", heading, "TEXT", "The report's title");
    Output output(call);
    Gate gate(call);
    OutlierOptions options(call);
    Inputs inputs(call);
    call.parse();
    if (path.empty()) {
        fail("report needs a file to write: -o report.html");
    }
    report::checkEnding(path);

    auto [inquiry, question, title] = inputs.open();
    inputs.refuseToOverwrite(path);
    options.apply(*inquiry, question);
    report::write(path, *inquiry, question, heading.empty() ? title : heading,
                  call.desktop().figurePainter());
    tell("wrote " + path);
    if (!output.isForPeople()) {
        output.print("reports", tableOf("", {{"path", "Path"}}, {{path}}));
    }
    return gate.status(inquiry->outliers(question));
}

} // namespace faultline::cli
