#include "core/features/digest.h"

#include "core/base/number.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline {

Fact countOf(std::string label, std::size_t count, Tone tone, std::string detail) {
    if (count == 1 && label.ends_with('s')) {
        label.pop_back();
    }
    return {std::move(label), formatNumber(static_cast<double>(count), 0), tone, std::move(detail)};
}

Figure countBars(std::string title, std::string unit, std::span<const std::pair<Term, std::size_t>> counts) {
    Chart chart{{"", -0.6, 0, Axis::Scale::names}, {std::move(unit), 0, 1, Axis::Scale::count}};
    std::vector<std::string> tips;
    for (const auto& [term, count] : counts) {
        if (const auto height = static_cast<double>(count); count > 0) {
            const auto at = static_cast<std::uint32_t>(tips.size());
            chart.series.push_back(
                {Series::Style::bars, term.tone, {{static_cast<double>(at), height, {{}, at}}}, 0.7});
            chart.x.names.emplace_back(term.label);
            chart.y.max = std::max(chart.y.max, height * 1.08);
            tips.push_back(fmt::format("{}: {}", term.label, formatNumber(height, 0)));
        }
    }
    chart.x.max = static_cast<double>(tips.size()) - 0.4;
    return {.title = std::move(title),
            .body = std::move(chart),
            .explain = [tips](std::uint32_t at) -> Phrase { return tips.at(at); },
            .absence = tips.size() < 2 ? "There are no two counts to compare" : ""};
}

std::optional<Figure> ifDrawn(Figure figure) {
    return figure.absence.empty() ? std::optional(std::move(figure)) : std::nullopt;
}

} // namespace faultline
