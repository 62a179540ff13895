#include "core/findings/gpu_counts.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/dcgm_tests.h"

#include <algorithm>

namespace faultline::findings {

std::vector<std::size_t> expectedGpusOf(const Signs& signs) {
    std::vector<std::size_t> counts(signs.snapshot().nodeCount());
    const auto add = [&](NodeId node, std::size_t count) {
        counts[indexOf(node)] = std::max(counts[indexOf(node)], count);
    };
    for (const auto& series : signs.snapshot().records().measurements) {
        for (const auto& reading :
             series.metric.name == gemmTest ? std::span(series.readings) : std::span<const Reading>()) {
            add(reading.node, series.metric.gpusPerNode);
        }
    }
    for (const auto& result : signs.checks) {
        if (result.node != noNode && result.value &&
            (result.check == gpuInventory || result.check == allocatableGpus || result.tool == dcgmTool)) {
            add(result.node, static_cast<std::size_t>(*result.value));
        }
        // A run that fails vouches for nothing, but its GPU 5 shows that there are six.
        if (result.node != noNode && result.tool == dcgmTool && allDigits(result.part.name) &&
            result.part.name.size() < 3) {
            add(result.node, static_cast<std::size_t>(parseInteger(result.part.name).value_or(0)) + 1);
        }
    }
    for (const auto& kind : signs.kinds.all) {
        auto known = mapped<std::size_t>(kind.nodes, [&](NodeId node) { return counts[indexOf(node)]; });
        std::erase(known, 0);
        std::ranges::sort(known);
        for (const auto node : known.empty() ? std::span<const NodeId>() : std::span(kind.nodes)) {
            add(node, known[known.size() / 4]);
        }
    }
    return counts;
}

} // namespace faultline::findings
