#include "core/features/failures/present/figures.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/present/node_rows.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::failures {

Axis axisOver(const Period& period) {
    return {"Time", secondsOf(period.start),
            secondsOf(std::max(period.end, period.start + std::chrono::seconds(1))), Axis::Scale::time};
}

Figure room(const ReliabilityPtr& reliability) {
    const auto& snapshot = reliability->snapshot();
    // Absent for a node that is not selected, or that has no failure but may have had unseen ones.
    auto counts = std::make_shared<std::vector<std::optional<std::uint32_t>>>(snapshot.nodeCount());
    for (const auto node : reliability->population) {
        if (reliability->outages->showsEveryOutageOf(node)) {
            (*counts)[indexOf(node)] = 0;
        }
    }
    std::uint32_t most = 1;
    for (const auto at : reliability->failures) {
        auto& count = (*counts)[indexOf(reliability->outage(at).node)];
        count = count.value_or(0) + 1;
        most = std::max(most, *count);
    }
    const auto cellOf = [&](NodeId node) {
        const auto count = (*counts)[indexOf(node)];
        const Item item{node, static_cast<std::uint32_t>(node)};
        return count > 0U
                   ? Cell{Tone::bad, item, *count, static_cast<float>(*count) / static_cast<float>(most)}
                   : Cell{count ? Tone::good : Tone::unknown, item};
    };
    return {snapshot.topology().rackLevel() ? "Failures by rack and slot" : "Failures by node (no topology)",
            roomMap(snapshot, cellOf),
            {{Tone::bad, most > 1 ? fmt::format("1 to {}", most) : "failed"},
             {Tone::good, "none"},
             {Tone::unknown, "cannot tell"}},
            [reliability, counts](std::uint32_t node) {
                const auto count = (*counts)[node];
                return Phrase(reliability->snapshot().host(idAt<NodeId>(node))) + ": " +
                       (count ? counted(*count, "failure") : "cannot tell, or outside the selection");
            }};
}

} // namespace faultline::failures
