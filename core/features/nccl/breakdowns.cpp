#include "core/features/nccl/breakdowns.h"

namespace faultline::nccl {

std::vector<Breakdown> breakdownsIn(const Snapshot& snapshot, RunId id) {
    const auto& run = snapshot.run(id);
    std::vector<Breakdown> found;
    for (const auto& failure : run.finished ? std::span<const NcclRun::Failure>() : run.failures) {
        const Evidence evidence{run.evidence.source, failure.line};
        if (const auto* error = failure.witness ? nullptr : cudaErrorIn(snapshot.lineAt(evidence))) {
            found.push_back({failure.node, error, evidence});
        }
    }
    if (found.size() > 1) {
        std::erase_if(found, [](const Breakdown& each) { return each.error->reachesPeers; });
    }
    return found;
}

} // namespace faultline::nccl
