#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/error.h"
#include "core/features/fabric/feature.h"
#include "core/features/fabric/present/describe.h"

namespace faultline::cli {

int runFabric(Call& call) {
    Output output(call);
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto& snapshot = *opened.request.snapshot;
    if (!fabric::hasCables(snapshot)) {
        fail("{}: it holds no cable or counter of an InfiniBand fabric. Add the output of ibnetdiscover and "
             "of "
             "ibqueryerrors --report-port",
             opened.title);
    }
    const auto diagnosis = fabric::diagnosisFor(opened.request);
    const auto shown = fabric::shownOf(*diagnosis, opened.request.scope);
    auto work = fabric::workOf(diagnosis->judgement, shown);
    sortWork(work, snapshot);
    constexpr std::size_t mostListed = 200;
    output.print({[&] {
                      auto sections = fabric::describe(diagnosis, shown, mostListed);
                      if (!work.empty()) {
                          sections[0].blocks.emplace_back(workTable(work, snapshot).cutTo(mostListed));
                      }
                      return sections;
                  },
                  [&] { return fabric::toValue(diagnosis, shown); },
                  [&] { return fabric::cableTable(diagnosis, shown.cables); }});
    return gate.status(std::ranges::count(work, NodeAction::drain, &WorkItem::action) > 0, !work.empty());
}

} // namespace faultline::cli
