#include "core/features/outliers/cluster_uuids.h"

#include "core/catalog/baselines.h"
#include "core/cluster/gpu_hardware.h"
#include "core/cluster/node_kinds.h"

#include <algorithm>
#include <set>

namespace faultline::outliers {

void keepFabricFaults(std::map<Metric, std::vector<Reading>>& readings, const Snapshot& snapshot,
                      const Settings& settings) {
    const auto test =
        std::ranges::find_if(readings, [](const auto& each) { return each.first.name == fabricTest; });
    if (test == readings.end()) {
        return;
    }
    const auto kinds = nodeKindsOf(snapshot);
    std::set<const NodeKinds::Kind*> inRacks;
    for (const auto& placement : snapshot.records().placements) {
        if (placement.level == nvlinkLevel && !placement.group.empty()) {
            inRacks.insert(&kinds.of(placement.node));
        }
    }
    const auto baseline = catalog::baselineOf(settings);
    const auto needsUuid = [&](const NodeKinds::Kind& kind) {
        if (!kind.gpuModel.empty() && hasWiredNvlinks(kind.gpuModel)) {
            return hasRackFabric(kind.gpuModel);
        }
        return inRacks.contains(&kind) ||
               (kind.gpuModel.empty() && baseline && hasRackFabric(baseline->gpuModel));
    };
    auto& own = test->second;
    std::erase_if(own, [&](const Reading& reading) { return !needsUuid(kinds.of(reading.node)); });
    if (std::ranges::all_of(own, [](const Reading& reading) { return reading.value == 0; })) {
        readings.erase(test);
    }
}

} // namespace faultline::outliers
