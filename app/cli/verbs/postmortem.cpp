#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/features/postmortem/feature.h"
#include "core/features/postmortem/present/describe.h"

namespace faultline::cli {

int runPostmortem(Call& call) {
    std::string id;
    call.option("--job", id, "ID", "Only this job. It need have no more than a record of the scheduler's");
    Output output(call);
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    inputs.expectJobOutput();
    const auto opened = inputs.open();
    const auto& scope = opened.request.scope;
    auto found = postmortem::postmortemsFor(opened.request);
    const auto isAsked = [&](const postmortem::Postmortem& each) {
        // A pod may be named without its namespace.
        return id.empty() || each.job->id == id || each.job->id.ends_with("/" + id);
    };
    auto jobs = filtered(found->within(scope), [&](std::size_t at) { return isAsked(found->all[at]); });
    if (std::ranges::none_of(found->all, isAsked)) {
        found = postmortem::postmortemsOfRecords(opened.request, id);
        jobs = found->within(scope);
    }
    if (found->all.empty() && !id.empty()) {
        fail("{}: it holds neither the output nor a record of job {}", opened.title, id);
    } else if (found->all.empty() && opened.request.snapshot->records().jobs.empty()) {
        fail("{}: it holds no job's output. If a file is one, name its format with --as job-output",
             opened.title);
    }
    constexpr std::size_t mostAnswered = 10;
    constexpr std::size_t mostListed = 200;
    output.print({[&] {
                      return jobs.empty()
                                 ? std::vector{Section{
                                       "Why jobs died",
                                       {Remark{Tone::plain, "No job that failed is in the selection."}}}}
                                 : postmortem::describe(found, jobs, scope, mostAnswered, mostListed, false);
                  },
                  [&] { return postmortem::toValue(found, jobs, scope); },
                  [&] { return postmortem::jobTable(found, jobs); }});
    const auto any = [&](auto test) {
        return std::ranges::any_of(jobs, [&](std::size_t at) { return test(found->all[at].last()); });
    };
    return gate.status(any([](const auto& last) { return !last.blamed.empty(); }),
                       any([](const auto& last) { return last.cause != catalog::DeathCause::none; }));
}

} // namespace faultline::cli
