#include "core/features/jobs/feature.h"

#include "core/features/blackholes/feature.h"
#include "core/features/extent.h"
#include "core/features/jobs/digest.h"
#include "core/features/jobs/observe.h"

#include <algorithm>

namespace faultline::jobs {
namespace {

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeScheduler>(context, blackholes::attemptsFor(request));
}

std::vector<Coverage> coverage(const Request& request) {
    const auto& records = request.snapshot->records();
    Extent jobs(*request.snapshot);
    for (const auto& job : records.jobs) {
        jobs.add(noNode, job.start);
        std::ranges::for_each(job.nodes, [&](NodeId node) { jobs.add(node); });
    }
    Extent states(*request.snapshot);
    std::ranges::for_each(records.downtimes,
                          [&](const Downtime& each) { states.add(each.node, each.start); });
    return {{{"jobs", "Jobs"},
             jobs.text(),
             "Black holes, and jobs that crash nodes",
             std::string(sacctCommand) + " > sacct.txt"},
            {{"node_states", "Node states"},
             states.text(),
             "Drains, and outages that no log shows",
             "sacctmgr -P show event start=DATE > events.txt"}};
}

} // namespace

constinit const Feature feature{.observe = observe, .coverage = coverage, .evidence = evidenceKinds};

} // namespace faultline::jobs
