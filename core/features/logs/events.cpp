#include "core/features/logs/events.h"

#include "core/base/text.h"
#include "core/features/logs/present/describe.h"
#include "core/logstore/search.h"
#include "core/logstore/templates/shape.h"

#include <re2/re2.h>

#include <numeric>

namespace faultline::logs {
namespace {

using Test = TableScan::Test;

/// In the order of `eventColumns`.
enum class Field : std::uint8_t {
    time,
    micros,
    node,
    severity,
    program,
    phrase,
    signature,
    component,
    continues,
    source,
    line,
    text
};

bool isOfKind(Field field) {
    return field >= Field::severity && field <= Field::continues;
}

/// Null, a whole number or text.
Value fieldOfKind(const Log& log, const LineKind& kind, Field field) {
    switch (field) {
    case Field::severity: return Value(termOf(kind.severity)).text();
    case Field::program: return toUtf8(templates::programOf(log.shapes[kind.shape]));
    case Field::phrase: return numberOf(kind.phrase);
    case Field::signature: return kind.signature != nullptr ? Value(kind.signature->id) : Value();
    case Field::component: return kind.signature != nullptr ? Value(kind.signature->component) : Value();
    default: return std::int64_t{kind.continues ? 1 : 0};
    }
}

/// Sorts the values of one column as SQLite does.
std::tuple<bool, std::int64_t, std::string_view> sortKeyOf(const Value& value) {
    const auto* number = value.as<std::int64_t>();
    const auto* text = value.as<std::string>();
    return {!value.isNull(), number != nullptr ? *number : 0, text != nullptr ? std::string_view(*text) : ""};
}

/// A column whose value follows from the row's node, or from its kind.
class Dictionary {
public:
    Dictionary(const Log& log, Field field) : log_(&log), isOfNode_(field == Field::node) {
        auto all = isOfNode_
                       ? mapped<Value>(log.snapshot->records().hosts, std::identity())
                       : log.perKind([&](const LineKind& kind) { return fieldOfKind(log, kind, field); });
        all.resize(all.size() + (isOfNode_ ? 1 : 0));
        ranks_.resize(all.size());
        for (const auto at :
             sortedIndexes(all.size(), std::less(), [&](std::size_t each) { return sortKeyOf(all[each]); })) {
            if (values_.empty() || sortKeyOf(values_.back()) != sortKeyOf(all[at])) {
                values_.push_back(all[at]);
            }
            ranks_[at] = static_cast<std::uint32_t>(values_.size() - 1);
        }
    }

    /// A rank is a place among the column's distinct values, in order.
    std::size_t rankOf(LogRow row) const {
        return ranks_[isOfNode_ ? std::min(indexOf(log_->node(row)), ranks_.size() - 1)
                                : log_->kindIndex(row)];
    }
    /// One that no row has, if none has the value.
    std::size_t rankOfValue(const Value& value) const {
        const auto found = std::ranges::equal_range(values_, sortKeyOf(value), {}, sortKeyOf);
        return found.empty() ? values_.size() : static_cast<std::size_t>(found.begin() - values_.begin());
    }
    RowCursor::Cell cellOf(std::size_t rank) const {
        const auto* text = values_[rank].as<std::string>();
        return text != nullptr ? RowCursor::Cell(std::string_view(*text)) : RowCursor::Cell(values_[rank]);
    }

    /// Keeps the order of rows with one value, and gives where the rows of each rank end.
    std::vector<std::size_t> sort(std::vector<LogRow>& rows) const {
        std::vector<std::size_t> next(values_.size() + 1);
        std::ranges::for_each(rows, [&](LogRow row) { ++next[rankOf(row) + 1]; });
        std::partial_sum(next.begin(), next.end(), next.begin());
        std::vector<LogRow> sorted(rows.size());
        std::ranges::for_each(rows, [&](LogRow row) { sorted[next[rankOf(row)]++] = row; });
        rows = std::move(sorted);
        return next;
    }

private:
    const Log* log_;
    bool isOfNode_;
    std::vector<Value> values_;
    /// By kind, or by NodeId and then for no node.
    std::vector<std::uint32_t> ranks_;
};

/// Makes each when it is first needed.
class Dictionaries {
public:
    const Dictionary& of(const Log& log, Field field) {
        auto& made = made_.at(indexOf(field));
        return made ? *made : made.emplace(log, field);
    }

private:
    std::array<std::optional<Dictionary>, indexOf(Field::continues) + 1> made_;
};

/// An expression that matches at least the lines that pass the test. Empty if none would help.
std::string expressionFor(Test test, const std::string& pattern) {
    if (test == Test::regexp) {
        return RE2(pattern, RE2::Quiet).ok() ? pattern : "";
    }
    const std::string_view wildcards = test == Test::like ? "%_" : (test == Test::glob ? "*?[" : "");
    std::string_view longest;
    for (auto rest = std::string_view(pattern).substr(0, pattern.find('\0')); !rest.empty();) {
        const auto piece = rest.substr(0, rest.find_first_of(wildcards));
        longest = piece.size() > longest.size() && isAscii(piece) ? piece : longest;
        // What follows the start of a glob's class is no plain text.
        const bool goesOn = piece.size() < rest.size() && rest[piece.size()] != '[';
        rest = goesOn ? rest.substr(piece.size() + 1) : "";
    }
    return longest.empty() ? "" : (test == Test::like ? "(?i)" : "") + RE2::QuoteMeta(longest);
}

class EventCursor : public RowCursor {
public:
    /// The rows are in order of time.
    EventCursor(const Log& log, Dictionaries& dictionaries, std::vector<LogRow> rows,
                std::optional<TableScan::Order> order)
        : log_(&log), dictionaries_(&dictionaries), rows_(std::move(rows)),
          order_(order ? idAt<Field>(order->column) : Field::line), descends_(order && order->descending) {
        if (order_ == Field::time || order_ == Field::micros) {
            std::ranges::rotate(rows_, std::ranges::lower_bound(rows_, log.rowsOnClock().last));
        } else {
            log.sortInFileOrder(rows_);
        }
        if (order_ == Field::node || isOfKind(order_)) {
            rankEnds_ = dictionaries.of(log, order_).sort(rows_);
        }
        if (descends_) {
            std::ranges::reverse(rows_);
        }
    }

    std::size_t rows() const override { return rows_.size(); }
    std::size_t id(std::size_t at) const override { return log_->ordinal(rows_[at]); }

    Cell cell(std::size_t at, std::size_t column) override {
        const auto row = rows_[at];
        const auto field = idAt<Field>(column);
        switch (field) {
        case Field::time: return Value(log_->time(row));
        case Field::micros: return log_->time(row) ? Value(microsOf(log_->clockTime(row))) : Value();
        case Field::source: return std::string_view(log_->snapshot->source(log_->evidence(row).source).path);
        case Field::line: return Value(log_->evidence(row).line);
        case Field::text: return Value(textAt(at));
        default: break;
        }
        const auto& dictionary = dictionaries_->of(*log_, field);
        return dictionary.cellOf(field == order_ ? rankAt(at) : dictionary.rankOf(row));
    }

private:
    /// In the column that the rows are sorted by. To look it up in the log would be a jump in memory for
    /// each.
    std::size_t rankAt(std::size_t at) {
        const auto place = descends_ ? rows_.size() - 1 - at : at;
        while (place >= rankEnds_[rank_]) {
            ++rank_;
        }
        while (rank_ > 0 && place < rankEnds_[rank_ - 1]) {
            --rank_;
        }
        return rank_;
    }

    /// Rows may lie all over the case, so each block is unpacked for many. A query with a LIMIT needs only
    /// the first few.
    std::string textAt(std::size_t at) {
        constexpr std::size_t mostAtOnce = std::size_t{1} << 17U;
        if (at - firstText_ >= texts_.size()) {
            const auto count = std::clamp<std::size_t>(4 * texts_.size(), 64, mostAtOnce);
            texts_ = log_->rawLines(std::span(rows_).subspan(at, std::min(count, rows_.size() - at)));
            firstText_ = at;
        }
        const auto text = withoutLineEnd(texts_[at - firstText_]);
        return isAscii(text) ? std::string(text) : toUtf8(text);
    }

    const Log* log_;
    Dictionaries* dictionaries_;
    std::vector<LogRow> rows_;
    Field order_;
    bool descends_;
    std::vector<std::size_t> rankEnds_;
    std::size_t rank_ = 0;
    std::vector<std::string> texts_;
    std::size_t firstText_ = 0;
};

class EventTable : public ScannedTable {
public:
    explicit EventTable(Request request) : request_(std::move(request)) {}

    double shareLeftBy(std::size_t column, Test test) const override {
        const auto field = idAt<Field>(column);
        if (field == Field::time || field == Field::micros) {
            return test == Test::equal ? 1e-5 : (test == Test::atLeast || test == Test::atMost ? 0.1 : 1);
        }
        if (field == Field::text) {
            return test == Test::atLeast || test == Test::atMost ? 1 : 0.1;
        }
        return test != Test::equal ? 1 : (field == Field::node ? 1e-3 : (isOfKind(field) ? 0.1 : 1));
    }

    bool canOrderBy(std::size_t column) const override { return idAt<Field>(column) <= Field::continues; }

    std::unique_ptr<RowCursor> scan(const TableScan& wanted) override {
        log_ = log_ ? log_ : logFor(request_);
        Filter filter;
        std::ranges::for_each(wanted.conditions, [&](const auto& condition) { narrow(filter, condition); });
        return std::make_unique<EventCursor>(*log_, dictionaries_, rowsPassing(filter), wanted.order);
    }

private:
    struct Filter {
        std::optional<Time> since;
        std::optional<Time> until;
        std::optional<NodeId> node;
        std::vector<std::pair<const Dictionary*, std::size_t>> ranks;
        std::string expression;
    };

    void narrow(Filter& filter, const TableScan::Condition& condition) {
        const auto& [column, test, value] = condition;
        const auto field = idAt<Field>(column);
        const auto* text = value.as<std::string>();
        const auto* number = value.as<std::int64_t>();
        if (field == Field::time ? value.as<Time>() != nullptr
                                 : field == Field::micros && number != nullptr) {
            const auto time = number != nullptr ? timeFromMicros(*number) : *value.as<Time>();
            filter.since =
                std::max(filter.since.value_or(Time::min()), test == Test::atMost ? Time::min() : time);
            filter.until =
                std::min(filter.until.value_or(Time::max()), test == Test::atLeast ? Time::max() : time);
        } else if (field == Field::node && text != nullptr) {
            filter.node = log_->snapshot->findNode(*text).value_or(noNode);
        } else if (field == Field::text && text != nullptr && filter.expression.empty()) {
            filter.expression = expressionFor(test, *text);
        } else if (isOfKind(field) &&
                   (field == Field::phrase || field == Field::continues ? number != nullptr
                                                                        : text != nullptr)) {
            const auto& dictionary = dictionaries_.of(*log_, field);
            filter.ranks.emplace_back(&dictionary, dictionary.rankOfValue(value));
        }
    }

    /// In order of time.
    std::vector<LogRow> rowsPassing(const Filter& filter) {
        const auto range = log_->between(filter.since, filter.until);
        auto rows = filter.node ? rowsOfNode(*filter.node, range) : mapped(range, std::identity());
        for (const auto& wanted : filter.ranks) {
            std::erase_if(rows, [&](LogRow row) { return wanted.first->rankOf(row) != wanted.second; });
        }
        // A few lines are quicker to read than all are to search.
        if (!filter.expression.empty() && rows.size() > log_->size() / 64) {
            if (searched_ != filter.expression) {
                hits_ = LogSearch(*log_, {filter.expression, TextQuery::Syntax::regex}, *request_.progress)
                            .hits();
                searched_ = filter.expression;
            }
            std::erase_if(rows, [&](LogRow row) { return !hits_.has(log_->ordinal(row)); });
        }
        return rows;
    }

    /// A join asks for one node after another, so the rows of all are sorted out once.
    std::vector<LogRow> rowsOfNode(NodeId node, RowRange range) {
        if (node == noNode) {
            return {};
        }
        if (byNode_.empty()) {
            byNode_ = log_->rowsByNode(log_->rows(), [](const LineKind&) { return true; });
        }
        const auto& own = byNode_[indexOf(node)];
        return own.slice(own.countLeading([&](LogRow row) { return row < range.first; }),
                         own.countLeading([&](LogRow row) { return row < range.last; }));
    }

    Request request_;
    std::shared_ptr<const Log> log_;
    Dictionaries dictionaries_;
    std::vector<RowList> byNode_;
    std::string searched_;
    Hits hits_;
};

} // namespace

std::unique_ptr<ScannedTable> eventTable(const Request& request) {
    return std::make_unique<EventTable>(request);
}

} // namespace faultline::logs
