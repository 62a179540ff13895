#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/features/jobs/job_list.h"

namespace faultline::cli {

int runJobs(Call& call) {
    Output output(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    if (opened.request.snapshot->records().jobs.empty()) {
        fail("{}: no jobs. Export them with: {}", opened.title, sacctCommand);
    }
    const auto list = jobs::select(opened.request.snapshot, opened.request.scope);
    if (output.isForPeople()) {
        output.print({.text = [&] { return jobs::describe(list); }});
    } else {
        output.print("jobs", jobs::jobTable(list));
    }
    return exitDone;
}

} // namespace faultline::cli
