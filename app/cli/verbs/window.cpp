#include "app/cli/inputs.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"

namespace faultline::cli {

int runWindow(Call& call) {
    Inputs inputs(call);
    call.parse();
    const auto request = inputs.forWindow();
    if (const auto obstacle = call.desktop().obstacle(); !obstacle.empty()) {
        fail("{}. The verbs need none: try `faultline outliers INPUT` or `faultline --help`", obstacle);
    }
    return call.desktop().openWindow(request);
}

} // namespace faultline::cli
