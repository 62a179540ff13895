#include "core/ingest/tables/column_roles.h"

#include "core/base/text.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>

namespace faultline::ingest {
namespace {

std::optional<std::size_t> findColumn(const std::vector<std::string>& columns, std::string_view name) {
    auto found = std::ranges::find(columns, name);
    if (found == columns.end()) {
        found = std::ranges::find(columns, plainName(name), plainName);
    }
    if (found == columns.end()) {
        found = std::ranges::find(columns, plainName(name), [](const std::string& heading) {
            const auto parts = splitHeading(heading);
            return parts.gpu ? "?" : plainName(parts.metric);
        });
    }
    return found == columns.end() ? std::nullopt : std::optional<std::size_t>(found - columns.begin());
}

[[noreturn]] void askForColumns(Parse& file, const TableReader& table, std::string_view cause,
                                SourceStatus status) {
    file.source().needsColumns = true;
    file.refuse(
        table.layout().headerLine,
        fmt::format("{}. Assign the columns, as in --map node=COLUMN --map value=COLUMN. They are: {}", cause,
                    shortened(join(table.columns(), ", "), 400)),
        status);
}

void assign(ColumnRoles& roles, const std::string& role, Field field) {
    static const std::map<std::string_view, Field ColumnRoles::*> fixed = {
        {"node", &ColumnRoles::node},     {"gpu", &ColumnRoles::gpu},       {"time", &ColumnRoles::time},
        {"metric", &ColumnRoles::metric}, {"unit", &ColumnRoles::unit},     {"sku", &ColumnRoles::sku},
        {"uuid", &ColumnRoles::uuid},     {"serial", &ColumnRoles::serial}, {"bus", &ColumnRoles::bus}};
    if (const auto found = fixed.find(role); found != fixed.end()) {
        roles.*found->second = std::move(field);
    } else if (role == "value") {
        roles.values.insert(roles.values.end(), field.columns.begin(), field.columns.end());
    } else if (isLevelRole(role)) {
        roles.levels[role] = std::move(field);
    }
}

} // namespace

std::string Field::of(const TableReader::Row& row) const {
    std::string text;
    for (const auto column : columns) {
        if (row.cell(column).empty()) {
            return {};
        }
        text.append(text.empty() ? "" : "-").append(row.cell(column));
    }
    return text;
}

Field findField(const std::vector<std::string>& columns, std::string_view name) {
    if (const auto exact = std::ranges::find(columns, name); exact != columns.end()) {
        return {{static_cast<std::size_t>(exact - columns.begin())}};
    }
    Field field;
    for (const auto part : split(name, '+')) {
        const auto column = findColumn(columns, trim(part));
        if (!column) {
            return {};
        }
        field.columns.push_back(*column);
    }
    return field;
}

bool isMapped(const std::vector<std::string>& columns, std::span<const Assignment> map) {
    return !map.empty() && std::ranges::all_of(map, [&](const auto& given) {
        return bool(findField(columns, given.column));
    });
}

ColumnRoles assignColumns(Parse& file, const TableReader& table, bool mayIgnoreMap) {
    if (table.sample().empty()) {
        file.refuse(table.layout().headerLine, "the table has a header and no rows");
    }
    auto map = file.options().map;
    ColumnRoles roles{.guessed = map.empty() || (mayIgnoreMap && !isMapped(table.columns(), map))};
    if (roles.guessed) {
        auto guess = guessColumns(table);
        if (!guess.doubt.empty()) {
            askForColumns(file, table, guess.doubt, SourceStatus::skipped);
        }
        if (!guess.unused.empty()) {
            file.warn(0, "columns that were not read: " + shortened(join(guess.unused, ", "), 200));
        }
        map = std::move(guess.map);
    }
    for (const auto& [role, column] : map) {
        auto field = findField(table.columns(), column);
        if (!field) {
            askForColumns(file, table, fmt::format("it has no column '{}'", column), SourceStatus::failed);
        }
        assign(roles, lower(role), std::move(field));
    }
    if (!roles.node && file.options().host.empty()) {
        askForColumns(file, table, "no column was given as the node, and no --host", SourceStatus::failed);
    }
    if (roles.values.empty() && roles.levels.empty()) {
        askForColumns(file, table, "no column was given as a value or a level of the topology",
                      SourceStatus::failed);
    }
    return roles;
}

std::optional<Direction> directionGiven(const ReadOptions& options, std::string_view column) {
    const auto given = std::ranges::find(options.better, column, &Assignment::column);
    if (given == options.better.end()) {
        return std::nullopt;
    }
    return given->role == "lower" ? Direction::lowerIsBetter : Direction::higherIsBetter;
}

bool readsAsTime(std::string_view text) {
    constexpr int leapYear = 2000;
    return parseTime(text, {{}, DateOrder::dayFirst, leapYear}) ||
           parseTime(text, {{}, DateOrder::monthFirst, leapYear});
}

DecimalMark decimalMarkFor(Parse& file, const TableReader& table, const ColumnRoles& roles) {
    return decimalMarkFor(file, table.layout(), table.sample(), roles.values);
}

DecimalMark decimalMarkFor(Parse& file, const TableLayout& layout, const std::deque<TableReader::Row>& rows,
                           std::span<const std::size_t> values) {
    if (file.options().decimal != DecimalMark::unknown && !layout.jsonLines) {
        return file.options().decimal;
    }
    std::optional<std::pair<LineNumber, std::string_view>> unclear;
    for (const auto& row : rows) {
        for (const auto column : values) {
            const auto cell = row.cell(column);
            if (const auto mark = decimalMarkOf(cell); mark != DecimalMark::unknown) {
                return mark;
            }
            const auto* marks = layout.delimiter == ';' ? ",." : ",";
            if (!unclear && cell.find_first_of(marks) != std::string_view::npos &&
                parseQuantity(cell, DecimalMark::unknown)) {
                unclear = {row.line, cell};
            }
        }
    }
    if (unclear) {
        file.askUser(unclear->first,
                     "'{}' may have a decimal mark or a thousands separator, and no other "
                     "number tells. Give --decimal point or --decimal comma",
                     unclear->second);
    }
    return DecimalMark::point;
}

TimeContext timeContextFor(Parse& file, const TableReader& table, const ColumnRoles& roles) {
    auto context = file.options().timeContext();
    if (!roles.time || context.order != DateOrder::unknown) {
        return context;
    }
    std::optional<std::pair<LineNumber, std::string>> unclear;
    for (const auto& row : table.sample()) {
        const auto text = roles.time.of(row);
        const auto dayFirst = parseTime(text, {context.zone, DateOrder::dayFirst, context.year});
        const auto monthFirst = parseTime(text, {context.zone, DateOrder::monthFirst, context.year});
        if (dayFirst.has_value() != monthFirst.has_value()) {
            context.order = dayFirst ? DateOrder::dayFirst : DateOrder::monthFirst;
            return context;
        }
        if (dayFirst != monthFirst && !unclear) {
            unclear = {row.line, text};
        }
    }
    if (unclear) {
        file.askUser(unclear->first,
                     "'{}' may have the day or the month first. Give --dates dmy or --dates mdy",
                     unclear->second);
    }
    return context;
}

} // namespace faultline::ingest
