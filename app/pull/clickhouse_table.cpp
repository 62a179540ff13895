#include "app/pull/clickhouse_table.h"

#include "app/pull/feed.h"
#include "app/pull/query_text.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <re2/re2.h>

namespace faultline::pull::clickhouse {
namespace {

constexpr std::int64_t microsPerSecond = 1'000'000;

void unescapeInto(std::string& text, std::string_view cell) {
    constexpr std::string_view letters = "ntrbf0";
    constexpr std::array<char, letters.size()> meanings = {'\n', '\t', '\r', '\b', '\f', '\0'};
    text.clear();
    for (auto at = cell.find('\\'); at != std::string_view::npos && at + 1 < cell.size();
         at = cell.find('\\')) {
        const auto letter = letters.find(cell[at + 1]);
        text.append(cell.substr(0, at))
            .push_back(letter == std::string_view::npos ? cell[at + 1] : meanings.at(letter));
        cell.remove_prefix(at + 2);
    }
    text.append(cell);
}

bool splitInto(std::vector<std::string>& cells, std::string_view line) {
    for (auto& cell : cells) {
        const auto end = line.find('\t');
        if ((end == std::string_view::npos) != (&cell == &cells.back())) {
            return false;
        }
        unescapeInto(cell, line.substr(0, end));
        line.remove_prefix(std::min(line.size(), end + 1));
    }
    return true;
}

struct Column {
    std::string name;
    std::string type;
};
using Columns = std::vector<Column>;

/// The usual names of each role's column, the most telling first.
std::vector<std::string_view> usualNames(std::string_view role) {
    static const std::map<std::string_view, std::string_view> names = {
        {"time", "timestamp time ts event_time datetime _time @timestamp log_time time_reported"},
        {"node", "hostname host node nodename node_name host_name kubernetes_node k8s_node_name machine "
                 "server instance"},
        {"message", "message msg body line log_line text log _msg content"},
        {"severity", "level severity severitytext severity_text log_level priority"},
        {"program",
         "program syslog_identifier app_name appname ident tag process servicename service unit app"}};
    return words(names.at(role));
}

const Column* columnNamed(const Columns& columns, std::string_view name) {
    auto found = std::ranges::find(columns, name, &Column::name);
    if (found == columns.end()) {
        found = std::ranges::find_if(columns,
                                     [&](const Column& each) { return equalsIgnoringCase(each.name, name); });
    }
    return found == columns.end() ? nullptr : &*found;
}

const Column* usualColumn(const Columns& columns, std::string_view role) {
    for (const auto name : usualNames(role)) {
        if (const auto* found = columnNamed(columns, name)) {
            return found;
        }
    }
    const auto dated =
        std::ranges::find_if(columns, [](const Column& each) { return contains(each.type, "DateTime"); });
    return role == "time" && dated != columns.end() ? &*dated : nullptr;
}

/// The SQL and the type of a role's column. `own` is the user's choice: a column, or COLUMN[KEY] of a map.
std::optional<Column> columnFor(const Columns& columns, std::string_view role, const std::string& own) {
    static const RE2 keyed(R"((.+?)\['?(.+?)'?\])");
    if (const auto* found = own.empty() ? usualColumn(columns, role) : columnNamed(columns, own)) {
        return Column{sqlName(found->name), found->type};
    }
    // OpenTelemetry's exporter keeps the host among the resource's attributes.
    if (const auto* map = columnNamed(columns, "ResourceAttributes");
        own.empty() && role == "node" && map != nullptr) {
        return Column{fmt::format("if({0}['k8s.node.name'] != '', {0}['k8s.node.name'], {0}['host.name'])",
                                  sqlName(map->name)),
                      "String"};
    }
    std::string name;
    std::string key;
    const auto* map = RE2::FullMatch(own, keyed, &name, &key) ? columnNamed(columns, name) : nullptr;
    return map != nullptr
               ? std::optional(Column{fmt::format("{}[{}]", sqlName(map->name), sqlText(key)), "String"})
               : std::nullopt;
}

std::string onlyLogTable(Server& server, const Wanted& wanted) {
    std::map<std::string, Columns> tables;
    for (const auto& row :
         rowsOf(server,
                "SELECT database, table, name, type FROM system.columns WHERE lower(database) "
                "NOT IN ('system', 'information_schema') AND table NOT LIKE '.inner%'",
                4)) {
        tables[row[0] + "." + row[1]].push_back({row[2], row[3]});
    }
    const auto all = mapped(tables, [](const auto& table) { return table.first; });
    const auto logs = filtered(all, [&](const std::string& name) {
        return std::ranges::all_of(std::array{"time", "node", "message"}, [&](const char* role) {
            return columnFor(tables[name], role, wanted.mapped(role)).has_value();
        });
    });
    if (logs.size() != 1) {
        fail("{}: name the table. {}: {}", server.name(),
             logs.empty() ? "None of these has columns for a time, a node and a message"
                          : "These hold log lines",
             server.quote(all.empty() ? "there is no table" : join(logs.empty() ? all : logs, ", ")));
    }
    return logs[0];
}

std::string sqlOfTable(std::string_view name) {
    const auto plain = replaceAll(name, "`", "");
    const auto dot = plain.find('.');
    return dot == std::string::npos ? sqlName(plain)
                                    : sqlName(plain.substr(0, dot)) + "." + sqlName(plain.substr(dot + 1));
}

/// A number counts seconds, or thousandths of them, and so on. Its size tells which.
void findUnitOfTime(Server& server, LogTable& table, const std::string& type) {
    if (contains(type, "DateTime")) {
        table.timeType = contains(type, "DateTime64") ? "DateTime64" : "DateTime";
        table.ticksPerSecond = table.timeType == "DateTime" ? 1 : microsPerSecond;
        return;
    }
    if (!containsAny(type, {"Int", "Float"})) {
        fail("{}: the time of {}, {}, is a {}. Map a column of DateTime or of numbers to the role time, or "
             "give a "
             "SELECT that converts it",
             server.name(), table.name, table.time, server.quote(type));
    }
    table.timeType = contains(type, "Float") ? "Float" : "Int";
    const auto rows = rowsOf(
        server, fmt::format("SELECT {0}, 1 FROM {1} WHERE {0} > 0 LIMIT 1", table.time, table.from), 2);
    constexpr double latestSecond = 1e11;
    for (auto value = rows.empty() ? 0 : parseNumber(rows[0][0]).value_or(0);
         value > latestSecond && table.ticksPerSecond <= microsPerSecond; value /= 1000) {
        table.ticksPerSecond *= 1000;
    }
}

} // namespace

void forEachRow(Server& server, const std::string& query, std::size_t width,
                const std::function<void(Row)>& take) {
    constexpr std::size_t longestError = 4096;
    std::vector<std::string> cells(width);
    std::string rest;
    // An error that comes after the first rows is put among them, under the status of success.
    std::string error;
    server.send({"/", {{"query", query + "\nFORMAT TabSeparated"}}}, [&](std::string_view piece) {
        std::string_view text = rest.append(piece);
        for (auto end = text.find('\n'); error.empty() && end != std::string_view::npos;
             end = text.find('\n')) {
            if (text.starts_with("Code: ") || !splitInto(cells, text.substr(0, end))) {
                error = " ";
                break;
            }
            take(cells);
            text.remove_prefix(end + 1);
        }
        rest.erase(0, rest.size() - text.size());
        rest.resize(error.empty() ? rest.size() : std::min(rest.size(), longestError));
    });
    if (const auto code = rest.find("Code: "); code != std::string::npos) {
        server.failWith(rest.substr(code));
    }
    if (!error.empty() || rest.starts_with('<')) {
        fail("{}: the answer is not ClickHouse's table. Check the address. It has: {}", server.name(),
             shortened(server.quote(rest), 80));
    }
    if (!rest.empty()) {
        server.failAsBroken("it ends within a row");
    }
}

std::vector<std::vector<std::string>> rowsOf(Server& server, const std::string& query, std::size_t width) {
    std::vector<std::vector<std::string>> rows;
    server.retry([&] {
        rows.clear();
        forEachRow(server, query, width, [&](Row row) { rows.emplace_back(row.begin(), row.end()); });
    });
    return rows;
}

std::string LogTable::micros() const {
    if (timeType == "DateTime64") {
        return fmt::format("toUnixTimestamp64Micro({})", time);
    }
    if (ticksPerSecond > microsPerSecond) {
        return fmt::format("intDiv(toInt64({}), 1000)", time);
    }
    return fmt::format(fmt::runtime(timeType == "Float" ? "toInt64(round({} * {}))" : "toInt64({}) * {}"),
                       time, microsPerSecond / ticksPerSecond);
}

std::string LogTable::within(Period span) const {
    if (timeType == "Float") {
        return fmt::format("{} BETWEEN {} AND {}", micros(), microsOf(span.start), microsOf(span.end));
    }
    const auto bound = [&](Time moment) {
        const Duration tick(std::max<std::int64_t>(1, microsPerSecond / ticksPerSecond));
        const auto ticks = (ceilTo(moment, tick) - Time()) / tick *
                           std::max<std::int64_t>(1, ticksPerSecond / microsPerSecond);
        if (timeType == "Int") {
            return std::to_string(ticks);
        }
        return fmt::format(
            fmt::runtime(timeType == "DateTime" ? "toDateTime({})" : "fromUnixTimestamp64Micro(toInt64({}))"),
            ticks);
    };
    return fmt::format("{0} >= {1} AND {0} < {2}", time, bound(span.start), bound(span.end + Duration(1)));
}

LogTable findLogTable(Server& server, const Wanted& wanted, const std::string& query) {
    static const RE2 select(R"((?is)\s*((?:SELECT|WITH)\s.*?)[\s;]*)");
    static const RE2 tableName(R"(\s*((?:\w+|`[^`]+`)(?:\.(?:\w+|`[^`]+`))?)\s*)");
    LogTable table;
    if (RE2::FullMatch(query, select, &table.name)) {
        table.from = "(" + table.name + "\n)";
    } else {
        if (!wanted.table.empty() || !RE2::FullMatch(query, tableName, &table.name)) {
            table.name = wanted.table.empty() ? onlyLogTable(server, wanted) : wanted.table;
            table.condition = trim(query);
        }
        table.from = sqlOfTable(table.name);
    }
    Columns columns;
    // DESCRIBE has more columns in later versions.
    server.retry([&] {
        std::string text;
        server.send({"/", {{"query", "DESCRIBE TABLE " + table.from + "\nFORMAT TabSeparated"}}},
                    [&](std::string_view piece) { text += piece; });
        columns = mappedIfPresent(split(text, '\n'), [](std::string_view line) {
            const auto cells = split(line, '\t');
            Column column;
            if (cells.size() >= 2) {
                unescapeInto(column.name, cells[0]);
                unescapeInto(column.type, cells[1]);
            }
            return cells.size() >= 2 ? std::optional(column) : std::nullopt;
        });
    });
    if (columns.empty()) {
        fail("{}: the answer is not ClickHouse's. Check the address: its HTTP port is usually 8123",
             server.name());
    }
    const auto find = [&](std::string_view role, bool isNeeded) {
        const auto own = wanted.mapped(role);
        const auto found = columnFor(columns, role, own);
        if (!found && (isNeeded || !own.empty())) {
            fail("{}: {} has no column {}. Map one of these to the role {}: {}", server.name(), table.name,
                 own.empty() ? fmt::format("for the {}", role) : own, role,
                 server.quote(join(mapped(columns, &Column::name), ", ")));
        }
        return found.value_or(Column());
    };
    const auto text = [](const Column& column) {
        return column.name.empty() || column.type == "String"
                   ? column.name
                   : fmt::format("ifNull(toString({}), '')", column.name);
    };
    const auto time = find("time", true);
    table.time = time.name;
    table.node = text(find("node", true));
    table.message = text(find("message", true));
    table.severity = text(find("severity", wanted.severity > Severity::debug));
    table.program = text(find("program", false));
    findUnitOfTime(server, table, time.type);
    table.name += table.condition.empty() ? "" : " WHERE " + table.condition;
    for (const auto& [role, column] : wanted.map) {
        table.name += fmt::format(" {}={}", role, column);
    }
    return table;
}

} // namespace faultline::pull::clickhouse
