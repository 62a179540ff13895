#include "core/logstore/templates/numbering.h"

#include <algorithm>
#include <numeric>

namespace faultline::templates {

void numberTemplates(Log& log, const Templates& found, std::span<const std::uint64_t> linesOfKind) {
    std::vector<LogRow> lines(found.size());
    for (std::size_t kind = 0; kind < log.kinds.size(); ++kind) {
        lines[indexOf(log.kinds[kind].phrase)] += static_cast<LogRow>(linesOfKind[kind]);
    }
    std::vector<std::uint32_t> order(found.size());
    std::iota(order.begin(), order.end(), 0);
    // Those with as many lines stay in the order of their texts.
    std::ranges::stable_sort(order, std::greater(), [&](auto index) { return lines[index]; });
    log.renderedTemplates = found.rendered();
    log.templates.reserve(found.size());
    std::vector<TemplateId> ids(found.size());
    for (const auto index : order) {
        ids[index] = idAt<TemplateId>(log.templates.size());
        log.templates.push_back({found.asShape(index), lines[index]});
    }
    for (auto& kind : log.kinds) {
        kind.phrase = ids[indexOf(kind.phrase)];
        auto& own = log.templates[indexOf(kind.phrase)];
        own.severity = std::max(own.severity, kind.severity);
        if (kind.signature != nullptr &&
            (own.signature == nullptr || kind.signature->severity > own.signature->severity)) {
            own.signature = kind.signature;
        }
    }
}

} // namespace faultline::templates
