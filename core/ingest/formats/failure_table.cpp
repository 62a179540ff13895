// A site's own record of failures: a row for each, or a row for each start and each end.
#include "core/ingest/failures/failure_table.h"

#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_items.h"
#include "core/ingest/tables/quantity.h"
#include "core/ingest/tables/vocabulary.h"

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace failure_table {
namespace {

using Row = TableReader::Row;

bool detect(const Sample& sample) {
    return std::ranges::any_of(sampleRows(sample), [&](const SampledRows& found) {
        return listsFailures(found.table, sample.options());
    });
}

[[noreturn]] void askForRoles(Parse& file, const FailureRows& table, std::string_view cause) {
    file.askUser(table.headerLine,
                 "{}. Assign the columns, as in --map node=COLUMN --map time=COLUMN --map end=COLUMN --map "
                 "cause=COLUMN. They are: {}",
                 cause, shortened(join(table.columns, ", "), 400));
}

/// Refuses a table in which each cabinet or system numbers its own nodes, so that "7" is several nodes.
void checkNodeNumbers(Parse& file, const FailureRows& table, const FailureColumns& columns) {
    if (!columns.guessed || !columns.node || !std::ranges::all_of(table.rows, [&](const Row& row) {
            return std::ranges::none_of(columns.node.of(row), isLetter);
        })) {
        return;
    }
    for (std::size_t column = 0; column < table.columns.size(); ++column) {
        const auto name = plainName(table.columns[column]);
        if ((name != "system" && name != "cluster" && !namesTopologyLevel(name)) ||
            columns.levels.contains(name)) {
            continue;
        }
        std::map<std::string, std::string_view> places;
        for (const auto& row : table.rows) {
            if (places.try_emplace(columns.node.of(row), row.cell(column)).first->second !=
                row.cell(column)) {
                askForRoles(
                    file, table,
                    fmt::format(
                        "the same node number stands under more than one {0}, so the node may be {0}+{1}",
                        table.columns[column], table.columns[columns.node.columns[0]]));
            }
        }
    }
}

bool looksLikeHost(std::string_view word) {
    return isLetter(word[0]) && std::ranges::any_of(word, isDigit) && !word.ends_with(',');
}

class FailureTable {
public:
    FailureTable(Parse& file, const FailureRows& table, const FailureColumns& columns)
        : file_(&file), table_(&table), columns_(&columns), clock_(file, table, columns) {}

    void read() {
        for (const auto& row : table_->rows) {
            file_->skipOnError(row.line, [&] { readRow(row); });
        }
        skipUnsetStarts();
        if (columns_->event) {
            pairEvents();
        } else {
            std::ranges::move(found_, std::back_inserter(file_->records.downtimes));
        }
    }

private:
    /// A time that was never set is written as the start of 1970, in some zone.
    void skipUnsetStarts() {
        constexpr Time recent(std::chrono::years(20));
        if (std::ranges::none_of(found_, [&](const Downtime& failure) { return failure.start > recent; })) {
            return;
        }
        LineNumber told = 0;
        std::erase_if(found_, [&](const Downtime& failure) {
            const bool unset = abs(failure.start.time_since_epoch()) < std::chrono::days(1);
            if (unset && std::exchange(told, failure.evidence.line) != failure.evidence.line) {
                file_->skip(told, "its start is 1970-01-01, which stands for a time that was never set");
            }
            return unset;
        });
    }

    void readRow(const Row& row) {
        auto name = columns_->node.of(row);
        if (std::ranges::none_of(name, isDigit) && namesSummaryRow(name.empty() ? row.cell(0) : name)) {
            file_->warn(row.line, "a row of totals was left out");
            return;
        }
        if (columns_->node && isMissing(name)) {
            fail("the row names no node");
        }
        const auto failure = failureOf(row);
        // A JSON list of names comes as "n1; n2".
        std::ranges::replace(name, ';', ',');
        // "n6 n7" is two nodes, and "node 7" is one.
        if (const auto parts = words(name); parts.size() > 1 && columns_->node.columns.size() == 1 &&
                                            std::ranges::all_of(parts, looksLikeHost)) {
            name = join(std::vector<std::string>(parts.begin(), parts.end()), ",");
        }
        const bool isHostlist = name.find_first_of("[,") != std::string::npos;
        for (const auto& host : isHostlist ? expandHostlist(name) : std::vector{name}) {
            const auto node = columns_->node ? file_->node(host) : file_->givenHost().value();
            found_.push_back(failure);
            found_.back().node = node;
            for (const auto& [level, field] : columns_->levels) {
                if (const auto group = field.of(row);
                    !isMissing(group) && placed_.emplace(node, level, group).second) {
                    file_->records.placements.push_back({node, level, group, file_->at(row.line)});
                }
            }
        }
    }

    Downtime failureOf(const Row& row) {
        const auto text = [&](const Field& field) {
            auto cell = field.of(row);
            return isMissing(cell) ? "" : cell;
        };
        const auto start = clock_.time(text(columns_->start));
        if (!start) {
            fail("its start, '{}', is not a time; one without a year needs --year",
                 shortened(text(columns_->start), 40));
        }
        file_->checkZoneOf(text(columns_->start));
        Downtime failure{.start = *start,
                         .end = endOf(row, *start),
                         .origin = Downtime::Origin::table,
                         .cause = text(columns_->cause),
                         .category = text(columns_->category),
                         .evidence = file_->at(row.line)};
        const auto event = text(columns_->event);
        const auto [meaning, added] = meanings_.try_emplace({event, failure.category, failure.cause});
        if (added) {
            const auto kind = contains(lower(event), "drain") ? Downtime::Kind::drain : Downtime::Kind::down;
            const bool planned = namesPlannedWork(event + " " + failure.category + " " + failure.cause);
            meaning->second = {edgeOf(event), planned ? Downtime::Kind::maintenance : kind};
        }
        if (columns_->event && !meaning->second.first) {
            fail("'{}' is neither a failure's start nor its end", shortened(event, 40));
        }
        failure.isReturn = meaning->second.first == Edge::end;
        failure.kind = meaning->second.second;
        return failure;
    }

    std::optional<Time> endOf(const Row& row, Time start) {
        const auto text = (columns_->end ? columns_->end : columns_->duration).of(row);
        // "Unknown", "ongoing", "still down".
        if (std::ranges::none_of(text, isDigit)) {
            return std::nullopt;
        }
        const auto span = columns_->end ? std::nullopt : clock_.span(text);
        const auto end = span ? start + *span : (columns_->end ? clock_.time(text) : std::nullopt);
        if (end >= start) {
            // Databases write 9999-12-31 or the like for "not yet".
            return *end - start > std::chrono::years(50) ? std::nullopt : end;
        }
        const auto* fault =
            columns_->end ? "is not a time" : "is not a duration with a known unit (see --offset-unit)";
        file_->warn(row.line, "'{}' {}, so the failure has no end", shortened(text, 40),
                    end ? "lies before the start" : fault);
        return std::nullopt;
    }

    /// A node can have two faults at once, so an end is paired with an open start of the same cause if
    /// possible.
    void pairEvents() {
        // A table may list the newest first. Reversing it keeps a start before an end that has the same time.
        if (!found_.empty() && found_.front().start > found_.back().start) {
            std::ranges::reverse(found_);
        }
        std::ranges::stable_sort(found_, {}, &Downtime::start);
        // A column of states repeats "down" at every poll, while an event is listed once.
        const auto heading = plainName(table_->columns[columns_->event.columns[0]]);
        const bool polled = contains(heading, "state") || contains(heading, "status");
        auto& failures = file_->records.downtimes;
        std::unordered_map<NodeId, std::vector<std::size_t>> openByNode;
        std::vector<LineNumber> strays;
        for (auto& event : found_) {
            const auto [entry, isFirst] = openByNode.try_emplace(event.node);
            auto& open = entry->second;
            const auto same = std::find_if(open.rbegin(), open.rend(), [&](std::size_t at) {
                return failures[at].cause == event.cause && failures[at].category == event.category;
            });
            if (!event.isReturn) {
                if (!polled || open.empty()) {
                    open.push_back(failures.size());
                    failures.push_back(std::move(event));
                }
            } else if (!open.empty()) {
                const auto ended = same == open.rend() ? std::prev(open.end()) : std::prev(same.base());
                failures[*ended].end = event.start;
                open.erase(ended);
            } else if (!polled || !event.cause.empty()) {
                strays.push_back(event.evidence.line);
                if (isFirst) {
                    failures.push_back(std::move(event));
                }
            }
        }
        if (!strays.empty()) {
            file_->warn(strays[0], "this end has no start before it in the file ({} in all)",
                        counted(strays.size(), "such row"));
        }
    }

    Parse* file_;
    const FailureRows* table_;
    const FailureColumns* columns_;
    FailureClock clock_;
    std::vector<Downtime> found_;
    std::set<std::tuple<NodeId, std::string, std::string>> placed_;
    /// A cache by event, category and cause, of which a table has few combinations.
    std::map<std::array<std::string, 3>, std::pair<std::optional<Edge>, Downtime::Kind>> meanings_;
};

void readTable(Parse& file, const FailureRows& table) {
    if (table.rows.empty()) {
        file.refuse(table.headerLine, "the table has no rows");
    }
    const auto& map = file.options().map;
    const auto columns = failureColumns(table, map);
    if (columns.guessed && !map.empty()) {
        file.warn(0, "it lacks a column that --map names, so its columns were guessed");
    }
    if (!columns.start || (!columns.node && file.options().host.empty())) {
        askForRoles(file, table,
                    columns.start ? "no column is the node" : "no column is the failure's start");
    }
    checkNodeNumbers(file, table, columns);
    if (columns.event && !columns.guessed && std::ranges::count(map, "event", &Assignment::role) == 0) {
        file.warn(0, "the column '{}' was taken to tell starts from ends",
                  table.columns[columns.event.columns[0]]);
    }
    const auto tells = [](const std::string& heading) { return failureHeading(heading).telling; };
    if (file.options().format.empty() && !columns.cause && !columns.event &&
        std::ranges::none_of(table.columns, tells)) {
        file.warn(0, "it has nodes and times and no results, so each row was read as a failure");
    }
    FailureTable(file, table, columns).read();
}

void parse(Parse& file) {
    const auto sampled = sampleRows(file.sample());
    auto chosen = std::ranges::find_if(
        sampled, [&](const auto& found) { return listsFailures(found.table, file.options()); });
    chosen = chosen == sampled.end() ? sampled.begin() : chosen;
    if (chosen != sampled.end() && chosen->key) {
        FailureRows table;
        readJsonItems(file, *chosen->key,
                      [&](LineNumber line, const Value& object) { table.addObject(line, object); });
        readTable(file, table);
        return;
    }
    TableReader reader(file);
    FailureRows table{reader.columns(), {}, reader.layout().headerLine};
    do {
        // Under a repeated header the table goes on, and an end may belong to a start above it.
        if (reader.columns() != table.columns) {
            readTable(file, std::exchange(table, {reader.columns(), {}, reader.layout().headerLine}));
        }
        while (auto row = reader.next()) {
            const auto width = std::min(table.columns.size(), row->cells.size());
            if (std::ranges::all_of(std::span(row->cells).subspan(width), &std::string::empty)) {
                table.rows.push_back(std::move(*row));
            } else {
                file.skip(row->line,
                          fmt::format("the row has {} cells and the header {}; quote a cell that holds the "
                                      "delimiter",
                                      row->cells.size(), width));
            }
        }
    } while (reader.nextTable());
    readTable(file, table);
}

} // namespace
} // namespace failure_table

const Format failureTableFormat{"failures", "a table of failures", failure_table::detect,
                                failure_table::parse};

} // namespace faultline::ingest
