#include "core/demo/demo.h"

#include "app/cli/output.h"
#include "app/cli/overwrite_guard.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/number.h"
#include "core/workbench/demo_case.h"

namespace faultline::cli {

int runDemo(Call& call) {
    std::string folder;
    std::string seed;
    std::string reportPath;
    call.option("-o,--output", folder, "DIR", "Write the raw files here, and open nothing");
    call.option("--seed", seed, "N", "With -o, other noise on the same story");
    call.option("--report", reportPath, "FILE", "Write its report here, and open nothing");
    call.parse();
    if (!seed.empty() && (folder.empty() || !parseInteger(seed))) {
        fail("--seed takes a whole number, and goes with -o");
    }

    if (!folder.empty()) {
        demo::write(folder,
                    seed.empty() ? demo::defaultSeed : static_cast<std::uint64_t>(*parseInteger(seed)));
        tell(fmt::format("wrote simulated files to {0}; try: faultline verdicts {0} --sku {1}", folder,
                         demo::sku));
    } else if (reportPath.empty()) {
        const auto obstacle = call.desktop().obstacle();
        if (obstacle.empty()) {
            return call.desktop().openWindow({.demo = true});
        }
        tell(obstacle + ", so the demo's report is written instead");
        reportPath = "faultline-demo.html";
    }
    if (!reportPath.empty()) {
        refuseToOverwrite(reportPath, std::array{folder});
        Workbench workbench;
        Progress progress;
        importDemo(workbench, progress);
        report::write(reportPath, workbench.ask({}, demoSettings()), {demoTitle()},
                      call.desktop().renderer());
        print(fmt::format("The demo's report, of simulated data: {}\n",
                          std::filesystem::absolute(reportPath).string()));
    }
    return exitDone;
}

} // namespace faultline::cli
