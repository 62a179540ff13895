#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/features/jobs/job_list.h"
#include "core/base/error.h"

namespace faultline::cli {

int runJobs(Call& call) {
    Output output(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    if (opened.question.snapshot->records().jobs.empty()) {
        fail("{}: no jobs. Export them with: {}", opened.title, sacctCommand);
    }
    const auto list = jobs::select(opened.question.snapshot, opened.question.scope);
    output.print({[&] { return jobs::describe(list); },
                  [&] { return Value::Record{{"jobs", jobs::jobTable(list).records()}}; },
                  [&] { return jobs::jobTable(list); }});
    return exitDone;
}

} // namespace faultline::cli
