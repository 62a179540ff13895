// ClickHouse's HTTP interface. No setting is sent, since a read-only user may change none.
#include "app/pull/clickhouse_table.h"
#include "app/pull/feed.h"
#include "app/pull/query_text.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

namespace faultline::pull {
namespace clickhouse {
namespace {

using namespace std::chrono_literals;

/// The codes are those of ClickHouse's ErrorCodes.cpp.
constexpr Wording wording{
    // TOO_MANY_ROWS, TIMEOUT_EXCEEDED, TOO_SLOW, MEMORY_LIMIT_EXCEEDED, TOO_MANY_BYTES,
    // TOO_MANY_ROWS_OR_BYTES
    .tooMuch = R"(^Code: (?:158|159|160|241|307|396)\b)",
    .lasting = "^Code: ",
    // QUOTA_EXCEEDED, TOO_MANY_SIMULTANEOUS_QUERIES
    .busy = R"(^Code: (?:201|202)\b)",
    // UNKNOWN_USER, WRONG_PASSWORD, REQUIRED_PASSWORD, IP_ADDRESS_NOT_ALLOWED, AUTHENTICATION_FAILED
    .wrongLogin = R"(^Code: (?:192|193|194|195|516)\b)"};

class TableFeed : public Feed {
public:
    TableFeed(std::shared_ptr<Server> server, LogTable table, Severity severity)
        : Feed({Engine::clickhouse, server->name(), table.name, {}, severity},
               {1'000'000, std::chrono::years(100)},
               severity > Severity::debug || contains(lower(table.name), "where")),
          server_(std::move(server)), table_(std::move(table)) {}

    std::map<Time, double> histogram(const Slice& slice, Duration width) override {
        std::map<Time, double> counts;
        const auto query =
            fmt::format("SELECT intDiv({}, {}) AS faultline_bin, count() {} GROUP BY faultline_bin",
                        table_.micros(), width.count(), fromWhere(slice));
        for (const auto& row : rowsOf(*server_, query, 2)) {
            counts[Time(width * integerIn(row[0]))] = static_cast<double>(integerIn(row[1]));
        }
        return counts;
    }

    std::uint64_t count(const Slice& slice) override {
        const auto rows = rowsOf(*server_, "SELECT count(), 1 " + fromWhere(slice), 2);
        return rows.empty() ? 0 : static_cast<std::uint64_t>(integerIn(rows[0][0]));
    }

    /// A server may be set to cut an answer short without a word, so what came is checked against a count.
    Fetched fetch(const Slice& slice, std::optional<std::uint64_t> counted, Spool& spool) override {
        const auto start = spool.size();
        try {
            // Lines of one node and moment keep the order in which they were stored.
            const auto came =
                write(slice, fmt::format("{}, {}, rowNumberInAllBlocks()", table_.time, table_.node), spool);
            if ((counted && came >= *counted) || came >= count(slice)) {
                return {came};
            }
            throw TooMuch(asked().address + ": the server cuts its answers short");
        } catch (const TooMuch&) {
            if (slice.span.length() >= 1s) {
                throw;
            }
        }
        spool.cutTo(start);
        return fetchByOffsets(slice, spool);
    }

private:
    std::int64_t integerIn(const std::string& cell) const {
        const auto number = parseInteger(cell);
        if (!number) {
            fail("{}: the answer has '{}' in place of a number", asked().address, server_->quote(cell));
        }
        return *number;
    }

    std::string fromWhere(const Slice& slice) const {
        std::vector tests = {table_.within(slice.span)};
        if (!slice.nodes.empty() || !slice.except.empty()) {
            const auto pattern =
                "^(?:" + patternOfNodes(slice.nodes.empty() ? slice.except : slice.nodes) + ")$";
            tests.push_back(fmt::format("{}match({}, {})", slice.nodes.empty() ? "NOT " : "", table_.node,
                                        sqlText(pattern)));
        }
        if (asked().severity > Severity::debug) {
            tests.push_back(fmt::format("lower({}) NOT IN ({})", table_.severity,
                                        join(mapped(spellingsBelow(asked().severity), sqlText), ", ")));
        }
        if (!table_.condition.empty()) {
            tests.push_back("(" + table_.condition + "\n)");
        }
        return fmt::format("FROM {} WHERE {}", table_.from, join(tests, " AND "));
    }

    std::vector<std::string> columns() const {
        return mapped(
            std::array{table_.micros(), table_.node, table_.severity, table_.program, table_.message},
            [](const std::string& column) { return column.empty() ? "''" : column; });
    }

    /// Returns the number of lines.
    std::uint64_t write(const Slice& slice, const std::string& order, Spool& spool) {
        constexpr std::size_t bufferBytes = std::size_t{1} << 20U;
        const auto query =
            fmt::format("SELECT {} {} ORDER BY {}", join(columns(), ", "), fromWhere(slice), order);
        const auto start = spool.size();
        std::uint64_t lines = 0;
        server_->retry([&] {
            spool.cutTo(start);
            lines = 0;
            LabelledLineWriter writer;
            std::string text;
            std::string labels;
            forEachRow(*server_, query, columns().size(), [&](Row row) {
                labels.assign("{host=").append(quotedLabel(row[1]));
                for (const auto& [name, value] : {std::pair{", level=", &row[2]}, {", program=", &row[3]}}) {
                    if (!value->empty()) {
                        labels.append(name).append(quotedLabel(*value));
                    }
                }
                writer.append(text, timeFromMicros(integerIn(row[0])), labels += '}', row[4]);
                ++lines;
                if (text.size() > bufferBytes) {
                    spool.write(text);
                    text.clear();
                }
            });
            spool.write(text);
        });
        return lines;
    }

    /// For one second that holds more lines than one answer may. Only an order by every column is the same in
    /// each query.
    Fetched fetchByOffsets(const Slice& slice, Spool& spool) {
        auto order = columns();
        std::erase(order, "''");
        const auto all = count(slice);
        Fetched fetched;
        for (auto size = (all / 2) + 1; fetched.items < all;) {
            const auto start = spool.size();
            try {
                const auto came = write(
                    slice, fmt::format("{} LIMIT {}, {}", join(order, ", "), fetched.items, size), spool);
                fetched.items += came;
                if (came == 0) {
                    fetched.shortfalls.push_back(fmt::format("the server counts {} at {}, and gives {}",
                                                             faultline::counted(all, "line"),
                                                             formatTime(slice.span.start), fetched.items));
                    break;
                }
            } catch (const TooMuch&) {
                if (size == 1) {
                    throw;
                }
                spool.cutTo(start);
                size /= 2;
            }
        }
        return fetched;
    }

    std::shared_ptr<Server> server_;
    LogTable table_;
};

} // namespace
} // namespace clickhouse

Feeds clickhouseFeeds(const Wanted& wanted, const Progress& progress) {
    using namespace clickhouse;
    const auto server = std::make_shared<Server>(wanted.connection, wording, progress);
    return mapped<std::unique_ptr<Feed>>(
        wanted.queries.empty() ? std::vector<std::string>{""} : wanted.queries,
        [&](const std::string& query) {
            return std::make_unique<TableFeed>(server, findLogTable(*server, wanted, query), wanted.severity);
        });
}

} // namespace faultline::pull
