#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/failures/failure_table.h"
#include "core/ingest/failures/failure_words.h"
#include "core/ingest/tables/column_roles.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

enum class Holds : std::uint8_t { nothing, dates, clocks, numbers, text };

/// The kind of value in most of a column's first cells.
Holds contentOf(const FailureRows& table, std::size_t column) {
    static const RE2 clock(R"((?i)\d{1,4}:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?)");
    constexpr std::size_t cellsTried = 40;
    std::map<Holds, std::size_t> counts;
    std::size_t filled = 0;
    for (auto row = table.rows.begin(); row != table.rows.end() && filled < cellsTried; ++row) {
        const auto cell = row->cell(column);
        if (isMissing(cell)) {
            continue;
        }
        ++filled;
        if (readsAsTime(cell)) {
            ++counts[Holds::dates];
        } else if (RE2::FullMatch(cell, clock)) {
            ++counts[Holds::clocks];
        } else {
            ++counts[parseQuantity(cell, DecimalMark::unknown) ? Holds::numbers : Holds::text];
        }
    }
    // Text counts for a quarter, since the end of an ongoing failure may be any words, such as "still down".
    counts[Holds::text] = (counts[Holds::text] + 3) / 4;
    return filled == 0
               ? Holds::nothing
               : std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
}

/// The role of a column, checked against its cells: "failure" may head a time or a cause, and "down time" a
/// time or a duration.
FailureHeading headingOf(const FailureRows& table, std::size_t column) {
    auto heading = failureHeading(table.columns[column]);
    if (heading.role.empty()) {
        return heading;
    }
    const auto holds = contentOf(table, column);
    const auto name = plainName(table.columns[column]);
    if (heading.role == "node") {
        // Numbers under "nodes" say how many, not which.
        return holds == Holds::numbers && name.ends_with('s') ? FailureHeading() : heading;
    }
    if (heading.role != "time" && heading.role != "end") {
        if (holds == Holds::dates) {
            heading.role = heading.role != "duration" ? "" : (contains(name, "repair") ? "end" : "time");
        }
        return heading;
    }
    if (holds == Holds::text && heading.role == "time" && heading.telling) {
        return failureHeading("failure type");
    }
    // Numbers under "failed" or "recovered" are counts.
    static const RE2 moment("time|date|start|begin|end|since|offset|_(?:at|ts)$");
    const bool mayBeOffsets =
        name != "uptime" && (!heading.telling || spanUnitIn(name) || RE2::PartialMatch(name, moment));
    const bool fits = holds == Holds::dates || (holds == Holds::numbers && mayBeOffsets) ||
                      (holds == Holds::nothing && heading.role == "end");
    return fits ? heading : FailureHeading();
}

/// If times are offsets, a "repair time" that is never less than the start is an end and not a duration.
bool neverPrecedes(const FailureRows& table, const Field& later, const Field& start) {
    return contentOf(table, start.columns[0]) == Holds::numbers &&
           std::ranges::all_of(table.rows, [&](const TableReader::Row& row) {
               const auto end = parseQuantity(later.of(row), DecimalMark::unknown);
               return !end ||
                      end->value >=
                          parseQuantity(start.of(row), DecimalMark::unknown).value_or(Quantity()).value;
           });
}

/// The column in which nearly every cell says that a failure starts or ends.
Field findEventColumn(const FailureRows& table) {
    constexpr std::size_t mostEventWords = 12;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        std::map<std::string_view, std::size_t> counts;
        for (auto row = table.rows.begin(); row != table.rows.end() && counts.size() <= mostEventWords;
             ++row) {
            ++counts[row->cell(column)];
        }
        std::map<std::optional<Edge>, std::size_t> edges;
        for (const auto& [word, count] : counts) {
            edges[edgeOf(word)] += count;
        }
        const bool onlyFailures = contains(lower(table.columns[column]), "event") && counts.size() == 1 &&
                                  speaksOfFailure(counts.begin()->first);
        if (counts.size() <= mostEventWords && edges[Edge::start] > 0 &&
            (edges[Edge::end] > 0 || onlyFailures) && edges[std::nullopt] * 4 <= table.rows.size()) {
            return {{column}};
        }
    }
    return {};
}

/// In a list of tickets, "repaired" is a failure's current status, and no earlier row says that it started.
bool isTicketStatus(const FailureRows& table, const FailureColumns& columns) {
    const auto heading = lower(table.columns[columns.event.columns[0]]);
    if (!contains(heading, "status") && !contains(heading, "state")) {
        return false;
    }
    std::map<std::string, std::optional<Edge>> edges;
    std::map<std::string, std::ptrdiff_t> unstarted;
    std::ptrdiff_t repairs = 0;
    for (const auto& row : table.rows) {
        const auto [word, added] = edges.try_emplace(lower(columns.event.of(row)));
        word->second = added ? edgeOf(word->first) : word->second;
        const bool isRepair = word->second == Edge::end && word->first.ends_with("ed");
        repairs += isRepair ? 1 : 0;
        unstarted[columns.node.of(row)] +=
            static_cast<int>(isRepair) - static_cast<int>(word->second == Edge::start);
    }
    const auto strays =
        sumOf(unstarted, [](const auto& entry) { return std::max<std::ptrdiff_t>(entry.second, 0); });
    return strays * 2 > repairs;
}

/// Dates and times of day are often kept in two columns, side by side.
void joinClock(const FailureRows& table, Field& date) {
    if (date && date.columns[0] + 1 < table.columns.size()) {
        const auto next = date.columns[0] + 1;
        const auto role = failureHeading(table.columns[next]).role;
        if ((role == "time" || role == "end") && contentOf(table, next) == Holds::clocks) {
            date.columns.push_back(next);
        }
    }
}

/// A "slot" that differs between one node's failures locates a part, not the node.
bool isFixedForEachNode(const FailureRows& table, const Field& node, std::size_t column) {
    std::unordered_map<std::string, std::string_view> places;
    return std::ranges::all_of(table.rows, [&](const TableReader::Row& row) {
        return row.cell(column).empty() ||
               places.try_emplace(node.of(row), row.cell(column)).first->second == row.cell(column);
    });
}

Field* fieldFor(FailureColumns& columns, std::string_view role) {
    static const std::map<std::string_view, Field FailureColumns::*> fields = {
        {"node", &FailureColumns::node},   {"time", &FailureColumns::start},
        {"end", &FailureColumns::end},     {"duration", &FailureColumns::duration},
        {"cause", &FailureColumns::cause}, {"category", &FailureColumns::category},
        {"event", &FailureColumns::event}};
    const auto found = fields.find(role);
    return found == fields.end() ? nullptr : &(columns.*found->second);
}

FailureColumns guessFailureColumns(const FailureRows& table) {
    FailureColumns columns{.event = findEventColumn(table)};
    std::vector<std::pair<FailureHeading, std::size_t>> ranked;
    ranked.reserve(table.columns.size());
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (!columns.event || columns.event.columns[0] != column) {
            ranked.emplace_back(headingOf(table, column), column);
        }
    }
    // If there is a column of dates, a column of numbers is not the time, whatever its heading.
    std::ranges::stable_sort(ranked, {}, [&](const auto& entry) {
        const auto& [heading, column] = entry;
        return std::pair(heading.role == "time" && contentOf(table, column) != Holds::dates, heading.rank);
    });
    for (const auto& [heading, column] : ranked) {
        // With a description beside it, a "failure type" is the broad class.
        const bool isClass =
            heading.role == "cause" && columns.cause && contains(lower(table.columns[column]), "type");
        auto* field =
            fieldFor(columns, isClass ? "category" : (heading.role == "note" ? "cause" : heading.role));
        if (field != nullptr && !*field) {
            *field = {{column}};
        }
    }
    if (columns.start && columns.duration && !columns.end &&
        plainName(table.columns[columns.duration.columns[0]]).starts_with("repair_time") &&
        neverPrecedes(table, columns.duration, columns.start)) {
        columns.end = std::exchange(columns.duration, {});
    }
    if (columns.end || (columns.event && isTicketStatus(table, columns))) {
        columns.event = {};
    }
    joinClock(table, columns.start);
    joinClock(table, columns.end);
    for (std::size_t column = 0; column < table.columns.size() && columns.node; ++column) {
        if (namesTopologyLevel(table.columns[column]) && isFixedForEachNode(table, columns.node, column)) {
            columns.levels[plainName(table.columns[column])] = {{column}};
        }
    }
    return columns;
}

/// What the columns that have no role suggest the table to be.
struct OtherColumns {
    bool numbers = false;
    /// Numbers that are named as results are: flops, bandwidth, a temperature.
    bool results = false;
    bool testsOrJobs = false;
};

OtherColumns otherColumns(const FailureRows& table, const FailureColumns& columns) {
    static const RE2 testOrJob("(?:slurm_)?job_?(?:id|name)?|user|result|passed|outcome|message|msg|content");
    OtherColumns other;
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto& heading = table.columns[column];
        const auto is = [&](const Field& field) { return std::ranges::count(field.columns, column) > 0; };
        const auto role = roleOfHeading(heading);
        other.testsOrJobs =
            other.testsOrJobs || role == "metric" || RE2::FullMatch(plainName(heading), testOrJob);
        if (is(columns.node) || is(columns.start) || is(columns.end) || !role.empty() ||
            namesBookkeeping(heading) || namesTopologyLevel(heading) ||
            contentOf(table, column) != Holds::numbers) {
            continue;
        }
        const auto parts = splitHeading(heading);
        other.numbers = true;
        other.results = other.results || (!is(columns.duration) && (parts.gpu || !parts.unit.empty() ||
                                                                    directionOf(parts.metric, parts.unit)));
    }
    return other;
}

} // namespace

FailureColumns failureColumns(const FailureRows& table, std::span<const Assignment> map) {
    if (!isMapped(table.columns, map)) {
        return guessFailureColumns(table);
    }
    FailureColumns columns{.guessed = false};
    for (const auto& [role, name] : map) {
        if (auto* field = fieldFor(columns, role)) {
            *field = findField(table.columns, name);
        } else if (isLevelRole(role)) {
            columns.levels[role] = findField(table.columns, name);
        }
    }
    // Guessed even with --map: without it, every repair would count as a failure.
    if (!columns.event && !columns.end) {
        columns.event = findEventColumn(table);
        columns.event = columns.event && isTicketStatus(table, columns) ? Field() : columns.event;
    }
    return columns;
}

bool listsFailures(const FailureRows& table, const ReadOptions& options) {
    if (isMapped(table.columns, options.map)) {
        const auto given = [&](std::string_view role) {
            return std::ranges::count(options.map, role, &Assignment::role) > 0;
        };
        const auto columns = failureColumns(table, options.map);
        return !given("value") &&
               (given("end") || given("cause") ||
                (given("time") && columns.levels.empty() && !otherColumns(table, columns).results));
    }
    const auto hasRole = [&](std::string_view role) {
        return std::ranges::any_of(table.columns,
                                   [&](const auto& name) { return failureHeading(name).role == role; });
    };
    if ((!hasRole("node") && options.host.empty()) || (!hasRole("time") && !hasRole("duration"))) {
        return false;
    }
    const auto columns = guessFailureColumns(table);
    if (!columns.start) {
        return false;
    }
    const auto tells = [&](const Field& field) {
        return field && failureHeading(table.columns[field.columns[0]]).telling;
    };
    const bool dated = contentOf(table, columns.start.columns[0]) == Holds::dates;
    const bool eventsTell = columns.event && std::ranges::any_of(table.rows, [&](const auto& row) {
                                return speaksOfFailure(columns.event.of(row));
                            });
    const auto other = otherColumns(table, columns);
    if (dated && (tells(columns.start) || tells(columns.end))) {
        return true;
    }
    // "Downtime" alone may be a figure that each node has for each month.
    const bool named =
        tells(columns.start) || tells(columns.end) || tells(columns.cause) || tells(columns.category);
    if (named || (eventsTell && !other.numbers) ||
        (tells(columns.duration) && (columns.cause || columns.end))) {
        return !other.results;
    }
    const bool hasReason =
        columns.cause && failureHeading(table.columns[columns.cause.columns[0]]).role == "cause";
    const bool isSpan = columns.end || columns.event;
    const bool onlyDuration = columns.duration && hasReason && !other.results;
    return (!other.numbers || onlyDuration) && !other.testsOrJobs &&
           (isSpan || (dated && (hasReason || table.columns.size() == 1 + columns.start.columns.size())));
}

} // namespace faultline::ingest
