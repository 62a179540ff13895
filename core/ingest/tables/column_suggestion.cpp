#include "core/ingest/tables/column_suggestion.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/sensor_names.h"
#include "core/ingest/tables/column_roles.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

/// Of many columns of numbers, it keeps those that are named as the result or, without one, the first few
/// that are named as a speed or a time. A column for each GPU is one test.
void keepLikeliestValues(std::vector<Assignment>& map) {
    constexpr std::size_t mostValues = 3;
    const auto isOwnTest = [](const Assignment& each) {
        return each.role == "value" && !splitHeading(each.column).gpu;
    };
    const auto values = mapped(filtered(map, isOwnTest), &Assignment::column);
    if (values.size() <= mostValues) {
        return;
    }
    auto kept = filtered(values, [](const std::string& column) {
        return std::ranges::count(words("perf performance result value score"),
                                  plainName(splitHeading(column).metric)) > 0;
    });
    if (kept.empty()) {
        kept = filtered(values, [](const std::string& column) {
            const auto parts = splitHeading(column);
            return directionOf(parts.metric, parts.unit) &&
                   sensorKindOf(parts.metric, parts.unit) == SensorKind::other;
        });
        kept.resize(std::min(kept.size(), mostValues));
    }
    std::erase_if(map, [&](const Assignment& each) {
        return isOwnTest(each) && std::ranges::count(kept, each.column) == 0;
    });
}

/// A number that repeats in each cabinet names a node together with its cabinet. Where some rows lack the
/// number, only a UUID tells them apart.
void suggestNode(const TableReader& table, std::vector<Assignment>& map) {
    const auto& columns = table.columns();
    const auto isNode = [](const std::string& heading) { return roleOfHeading(heading) == "node"; };
    if (std::ranges::count(map, "node", &Assignment::role) > 0 || countIf(columns, isNode) != 1) {
        return;
    }
    const auto number = std::ranges::find_if(columns, isNode);
    const bool isWhole = std::ranges::none_of(table.sample(), [&](const TableReader::Row& row) {
        return isUnknownPlace(row.cell(static_cast<std::size_t>(number - columns.begin())));
    });
    const auto level =
        std::ranges::find_if(map, [](const Assignment& each) { return isLevelRole(each.role); });
    const auto uuid = std::ranges::find(map, "uuid", &Assignment::role);
    if (isWhole && level != map.end()) {
        *level = {"node", level->column + "+" + *number};
    } else if (uuid != map.end()) {
        uuid->role = "node";
        std::erase_if(map, [](const Assignment& each) { return each.role == "gpu"; });
    }
}

} // namespace

TablePreview previewOf(const TableReader& table, const Source& source) {
    constexpr std::size_t shownRows = 50;
    TablePreview preview{table.columns(),
                         mapped(table.sample() | std::views::take(shownRows), &TableReader::Row::cells),
                         source.options.map};
    if (preview.map.empty()) {
        preview.map = guessColumns(table).map;
        if (!source.usable()) {
            keepLikeliestValues(preview.map);
            suggestNode(table, preview.map);
        }
    }
    preview.directions = mapped(preview.columns, [&](const std::string& column) {
        const auto parts = splitHeading(column);
        const auto given = directionGiven(source.options, column);
        if (given || !source.options.lowerIsBetter) {
            return given ? given : directionOf(parts.metric, parts.unit);
        }
        return std::optional(Direction::lowerIsBetter);
    });
    return preview;
}

} // namespace faultline::ingest
