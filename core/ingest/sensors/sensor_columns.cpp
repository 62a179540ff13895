#include "core/ingest/sensors/sensor_columns.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/sensors/dcgm_health.h"
#include "core/ingest/tables/column_roles.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

using SampledTable = std::deque<TableReader::Row>;

/// The share of a column's first filled cells for which `test` holds; absent if it has none.
template <typename Test>
std::optional<double> shareOfCells(const SampledTable& rows, std::size_t column, Test test) {
    constexpr double mostCells = 24;
    double filled = 0;
    double passed = 0;
    for (auto row = rows.begin(); row != rows.end() && filled < mostCells; ++row) {
        if (const auto cell = row->cell(column); !isMissing(cell) && !cell.starts_with('[')) {
            ++filled;
            passed += test(cell) ? 1 : 0;
        }
    }
    return filled == 0 ? std::nullopt : std::optional(passed / filled);
}

bool isQuantity(std::string_view cell) {
    return parseQuantity(cell, DecimalMark::unknown).has_value();
}

Field findTimeField(const std::vector<std::string>& headings, const SampledTable& rows, bool mayBeOffset) {
    static const RE2 timely(
        R"((?:\w+_)?(?:time|timestamp|date|datetime|epoch|ts|t|when|day|elapsed|seconds)(?:_\w+)?|\w+_at)");
    Field time;
    std::optional<std::size_t> clock;
    for (std::size_t column = 0; column < headings.size(); ++column) {
        const bool named =
            RE2::FullMatch(plainName(headings[column]), timely) || roleOfHeading(headings[column]) == "time";
        const auto isTime = [&](std::string_view cell) {
            return named ? readsAsTime(cell) || (mayBeOffset && isQuantity(cell))
                         : !isQuantity(cell) && readsAsTime(cell);
        };
        const auto isClock = [](std::string_view cell) {
            return contains(cell, ":") && readsAsTime("2000-01-01 " + std::string(cell));
        };
        if (!time && (named || column == 0) && shareOfCells(rows, column, isTime) > 0.5) {
            time.columns = {column};
        } else if (named && shareOfCells(rows, column, isClock) > 0.5) {
            clock = column;
        }
    }
    const auto hasClock = [](std::string_view cell) { return contains(cell, ":"); };
    if (time && clock && shareOfCells(rows, time.columns[0], hasClock) == 0) {
        time.columns.push_back(*clock);
    }
    return time;
}

/// The role as `--map` would name it. A "sensor" or "name" column gets its role later, from the others.
std::string roleInSensorTable(const std::string& heading, bool numeric) {
    static const RE2 component(
        R"((?:component|location|entity|asset|object|equipment|target)(?:_?(?:id|name))?)");
    static const RE2 part(
        R"((?:part|module|bpm|psu|socket|phase|outlet|channel|port)(?:_?(?:id|name|no|num))?)");
    static const RE2 board(R"((?:node_?)?(?:board|card))");
    static const RE2 metric(R"((?:field|variable|quantity|parameter|key|sensor_type|type|kind))");
    static const RE2 open(R"((?:sensor|name)(?:_?(?:id|name))?)");
    if (isDcgmHealthMetric(heading)) {
        return "value";
    }
    auto name = plainName(heading);
    const auto fixed = roleOfHeading(heading);
    if (fixed == "uuid" || fixed == "bus" || fixed == "serial") {
        return "gpu";
    }
    if (!fixed.empty()) {
        return std::string(fixed);
    }
    for (const auto& [pattern, role] :
         {std::pair(&component, "component"), {&part, "part"}, {&open, "sensor"}}) {
        if (RE2::FullMatch(name, *pattern)) {
            return role;
        }
    }
    if (!numeric && RE2::FullMatch(name, metric)) {
        return "metric";
    }
    if (RE2::FullMatch(name, board) || (namesTopologyLevel(heading) && !splitHeading(heading).gpu)) {
        return name;
    }
    return numeric && !namesBookkeeping(heading) ? "value" : "";
}

/// False if the role is taken, or means nothing here.
bool giveRole(SensorColumns& columns, const std::string& role, const Field& field,
              const std::vector<std::string>& headings) {
    static const std::map<std::string_view, Field SensorColumns::*> single = {
        {"time", &SensorColumns::time},           {"node", &SensorColumns::node},
        {"component", &SensorColumns::component}, {"gpu", &SensorColumns::gpu},
        {"metric", &SensorColumns::metric},       {"unit", &SensorColumns::unit}};
    if (const auto found = single.find(role); found != single.end()) {
        auto& slot = columns.*found->second;
        // A column of GPU indexes replaces any other column that identifies the GPU.
        if (slot && (role != "gpu" || roleOfHeading(headings[field.columns[0]]) != "gpu")) {
            return role == "gpu";
        }
        slot = field;
    } else if (role == "value") {
        for (const auto column : field.columns) {
            columns.readings.push_back(readingUnder(column, headings[column]));
        }
    } else if (role == "part") {
        columns.parts.push_back(field);
    } else if (!role.empty() && isLevelRole(role)) {
        columns.levels[role] = field;
    } else {
        return false;
    }
    return true;
}

bool hasBareValue(const SensorColumns& columns) {
    static const RE2 bare("(?:sensor_|metric_)?(?:value|val|reading|measurement)");
    return columns.readings.size() == 1 && RE2::FullMatch(plainName(columns.readings[0].metric), bare);
}

void guessRoles(SensorColumns& columns, const std::vector<std::string>& headings, const SampledTable& rows) {
    static const RE2 ofNvidiaSmi(R"((?i)(?:power|temperature|utilization|clocks|memory)\.[a-z].*)");
    const bool indexIsGpu =
        std::ranges::any_of(headings, [](const auto& name) { return RE2::FullMatch(name, ofNvidiaSmi); });
    std::vector<Field> open;
    for (std::size_t column = 0; column < headings.size(); ++column) {
        if (std::ranges::count(columns.time.columns, column) > 0) {
            continue;
        }
        const auto numbers = shareOfCells(rows, column, isQuantity);
        const auto role = indexIsGpu && plainName(headings[column]) == "index"
                              ? "gpu"
                              : roleInSensorTable(headings[column], numbers.value_or(1) > 0.5);
        if (role == "sensor") {
            open.push_back({{column}});
        } else if ((role == "time" || !giveRole(columns, role, {{column}}, headings)) && numbers) {
            columns.unused.push_back(headings[column]);
        }
    }
    for (const auto& field : open) {
        const bool namesMetric = !columns.metric && hasBareValue(columns);
        giveRole(columns, namesMetric ? "metric" : (columns.node || columns.component ? "part" : "component"),
                 field, headings);
    }
    // Without a node column, a "device" of text is the component and not a GPU.
    if (!columns.node && !columns.component && columns.gpu &&
        plainName(headings[columns.gpu.columns[0]]).starts_with("device") &&
        shareOfCells(rows, columns.gpu.columns[0], isQuantity) == 0) {
        std::swap(columns.component, columns.gpu);
    }
}

/// "gpu0_temp" and "gpu1_temp" are one metric, "gpu_temp".
void findGpuColumns(std::vector<SensorColumns::Reading>& readings) {
    static const RE2 indexed(R"((?i)(|.*[ _.-])(gpu)[ _#-]?(\d{1,3})(|[ _.:-].*))");
    std::map<std::string, std::vector<std::pair<SensorColumns::Reading*, std::string>>> siblings;
    std::array<std::string, 4> parts;
    for (auto& reading : readings) {
        if (RE2::FullMatch(reading.metric, indexed, parts.data(), &parts[1], &parts[2], &parts[3])) {
            siblings[parts[0] + parts[1] + parts[3]].emplace_back(&reading, parts[2]);
        }
    }
    for (const auto& [metric, found] : siblings) {
        if (std::ranges::any_of(found, [&](const auto& other) { return other.second != found[0].second; })) {
            for (const auto& [reading, gpu] : found) {
                reading->metric = metric;
                reading->gpu = gpu;
            }
        }
    }
}

void findNodeColumns(SensorColumns& columns, const std::vector<std::string>& headings) {
    const auto names =
        mapped<std::string>(columns.readings, [&](const auto& reading) { return headings[reading.column]; });
    const auto wide = splitWideHeader(names);
    for (std::size_t at = 0; wide && at < names.size(); ++at) {
        columns.readings[at] = readingUnder(columns.readings[at].column, (*wide)[at].metric);
        columns.readings[at].component = (*wide)[at].component.empty() ? "system" : (*wide)[at].component;
    }
}

/// "time,rack1,rack2" has no column of racks, but a column for each.
void takeLevelsForReadings(SensorColumns& columns, const std::vector<std::string>& headings) {
    for (const auto& [level, field] : std::exchange(columns.levels, {})) {
        giveRole(columns, "value", field, headings);
    }
}

} // namespace

std::vector<std::size_t> SensorColumns::keyColumns() const {
    std::vector<std::size_t> keys;
    const auto add = [&](const Field& field) {
        keys.insert(keys.end(), field.columns.begin(), field.columns.end());
    };
    std::ranges::for_each(std::array{node, component, gpu, metric, unit}, add);
    std::ranges::for_each(parts, add);
    for (const auto& [level, field] : levels) {
        add(field);
    }
    return keys;
}

bool SensorColumns::isWide() const {
    return !readings.empty() && !readings[0].component.empty();
}

bool holdsDcgmHealth(const std::vector<std::string>& headings, const SampledTable& rows) {
    return std::ranges::any_of(headings, isDcgmHealthMetric) ||
           std::ranges::any_of(
               rows, [](const auto& row) { return std::ranges::any_of(row.cells, isDcgmHealthMetric); });
}

SensorColumns::Reading readingUnder(std::size_t column, std::string_view heading) {
    static const RE2 bracketed(R"((.+?) *[(\[]([^()\[\]]+)[)\]])");
    SensorColumns::Reading reading{column};
    if (!RE2::FullMatch(heading, bracketed, &reading.metric, &reading.unit)) {
        reading.metric = heading;
    }
    return reading;
}

SensorColumns findSensorColumns(const std::vector<std::string>& headings, const SampledTable& rows,
                                const ReadOptions& options) {
    SensorColumns columns;
    if (isMapped(headings, options.map)) {
        for (const auto& [role, name] : options.map) {
            giveRole(columns, role == "uuid" || role == "bus" || role == "serial" ? "gpu" : role,
                     findField(headings, name), headings);
        }
    } else {
        columns.time = findTimeField(headings, rows, !options.origin.empty());
        if (!columns.time && !holdsDcgmHealth(headings, rows)) {
            return columns;
        }
        guessRoles(columns, headings, rows);
        if (columns.readings.empty() && !columns.node && !columns.component) {
            takeLevelsForReadings(columns, headings);
        }
    }
    const bool hasBars = std::ranges::any_of(headings, [](const auto& name) { return contains(name, "|"); });
    if (!columns.node && !columns.component && (options.host.empty() || hasBars)) {
        findNodeColumns(columns, headings);
    }
    if (columns.metric && columns.readings.size() == 1) {
        columns.readings[0].metric.clear();
    }
    findGpuColumns(columns.readings);
    return columns;
}

} // namespace faultline::ingest
