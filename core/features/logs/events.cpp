#include "core/features/logs/events.h"

#include "core/base/text.h"
#include "core/features/logs/event_dictionary.h"
#include "core/logstore/search.h"

#include <re2/re2.h>

namespace faultline::logs {
namespace {

using Test = TableScan::Test;
using Field = EventField;

/// An expression that matches at least the lines that pass the test. Empty if none would help.
std::string expressionFor(Test test, const std::string& pattern) {
    if (test == Test::regexp) {
        return RE2(pattern, RE2::Quiet).ok() ? pattern : "";
    }
    const std::string_view wildcards = test == Test::like ? "%_" : "*?[";
    std::string_view longest;
    for (auto rest = std::string_view(pattern).substr(0, pattern.find('\0')); !rest.empty();) {
        const auto piece = rest.substr(0, rest.find_first_of(wildcards));
        longest = piece.size() > longest.size() && isAscii(piece) ? piece : longest;
        // What follows the start of a glob's class is no plain text.
        const bool goesOn = piece.size() < rest.size() && rest[piece.size()] != '[';
        rest = goesOn ? rest.substr(piece.size() + 1) : "";
    }
    return longest.empty() ? "" : (test == Test::like ? "(?i)" : "") + RE2::QuoteMeta(longest.substr(0, 64));
}

class EventCursor : public RowCursor {
public:
    /// The rows are in order of time.
    EventCursor(const Log& log, EventDictionaries& dictionaries, std::vector<LogRow> rows,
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
    EventDictionaries* dictionaries_;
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
            return test == Test::like || test == Test::glob || test == Test::regexp ? 0.1 : 1;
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
    struct Choice {
        EventDictionary* dictionary = nullptr;
        /// Sorted.
        std::vector<std::size_t> ranks;
    };
    struct Filter {
        std::optional<Time> since;
        std::optional<Time> until;
        /// That of the nodes first, since it leaves fewest.
        std::vector<Choice> choices;
        std::string expression;
    };

    /// SQLite converts a value of another type before it compares it, so such a condition is left to it.
    static bool hasTypeOf(Field field, const Value& value) {
        const bool isNumeric = field == Field::micros || field == Field::phrase || field == Field::continues;
        return field == Field::time
                   ? value.as<Time>() != nullptr
                   : (isNumeric ? value.as<std::int64_t>() != nullptr : value.as<std::string>() != nullptr);
    }

    void narrow(Filter& filter, const TableScan::Condition& condition) {
        const auto field = idAt<Field>(condition.column);
        const auto& values = condition.values;
        if (values.empty() ||
            !std::ranges::all_of(values, [&](const Value& value) { return hasTypeOf(field, value); })) {
            return;
        }
        if (field == Field::time || field == Field::micros) {
            const auto [first, last] = std::ranges::minmax(mapped(values, [&](const Value& value) {
                return field == Field::time ? *value.as<Time>() : timeFromMicros(*value.as<std::int64_t>());
            }));
            filter.since = std::max(filter.since.value_or(Time::min()),
                                    condition.test == Test::atMost ? Time::min() : first);
            filter.until = std::min(filter.until.value_or(Time::max()),
                                    condition.test == Test::atLeast ? Time::max() : last);
        } else if (field == Field::text) {
            filter.expression = filter.expression.empty() ? expressionFor(condition.test, values[0].text())
                                                          : filter.expression;
        } else {
            Choice choice{&dictionaries_.of(*log_, field)};
            choice.ranks = mappedIfPresent(
                values, [&](const Value& value) { return choice.dictionary->rankOfValue(value); });
            sortUnique(choice.ranks);
            filter.choices.insert(field == Field::node ? filter.choices.begin() : filter.choices.end(),
                                  std::move(choice));
        }
    }

    /// In order of time.
    std::vector<LogRow> rowsPassing(const Filter& filter) {
        const auto range = log_->between(filter.since, filter.until);
        const auto choices = std::span(filter.choices);
        auto rows = choices.empty() ? mapped(range, std::identity())
                                    : choices[0].dictionary->rowsWith(choices[0].ranks, range);
        for (const auto& choice : choices.subspan(choices.empty() ? 0 : 1)) {
            std::erase_if(rows, [&](LogRow row) {
                return !std::ranges::binary_search(choice.ranks, choice.dictionary->rankOf(row));
            });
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

    Request request_;
    std::shared_ptr<const Log> log_;
    EventDictionaries dictionaries_;
    std::string searched_;
    Hits hits_;
};

} // namespace

std::unique_ptr<ScannedTable> eventTable(const Request& request) {
    return std::make_unique<EventTable>(request);
}

} // namespace faultline::logs
