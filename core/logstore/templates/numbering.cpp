#include "core/logstore/templates/numbering.h"

#include <algorithm>
#include <numeric>

namespace faultline::templates {

void numberTemplates(Log& log, std::vector<std::string> texts, std::span<const std::uint64_t> linesOfKind) {
    std::vector<std::uint64_t> lines(texts.size());
    for (std::size_t kind = 0; kind < log.kinds.size(); ++kind) {
        lines[indexOf(log.kinds[kind].phrase)] += linesOfKind[kind];
    }
    std::vector<std::uint32_t> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, [&](auto a, auto b) {
        return lines[a] != lines[b] ? lines[a] > lines[b] : texts[a] < texts[b];
    });
    std::vector<TemplateId> ids(texts.size());
    for (const auto index : order) {
        ids[index] = idAt<TemplateId>(log.templates.size());
        log.templates.push_back({std::move(texts[index]), lines[index]});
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
