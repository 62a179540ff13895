#include "core/features/logs/event_dictionary.h"

#include "core/base/text.h"
#include "core/features/logs/present/describe.h"
#include "core/logstore/templates/shape.h"

#include <numeric>

namespace faultline::logs {
namespace {

/// Null, a whole number or text.
Value fieldOfKind(const Log& log, const LineKind& kind, EventField field) {
    switch (field) {
    case EventField::severity: return Value(termOf(kind.severity)).text();
    case EventField::program: return toUtf8(templates::programOf(log.shapes[kind.shape]));
    case EventField::phrase: return numberOf(kind.phrase);
    case EventField::signature: return kind.signature != nullptr ? Value(kind.signature->id) : Value();
    case EventField::component: return kind.signature != nullptr ? Value(kind.signature->component) : Value();
    default: return std::int64_t{kind.continues ? 1 : 0};
    }
}

/// Sorts the values of one column as SQLite does.
std::tuple<bool, std::int64_t, std::string_view> sortKeyOf(const Value& value) {
    const auto* number = value.as<std::int64_t>();
    const auto* text = value.as<std::string>();
    return {!value.isNull(), number != nullptr ? *number : 0, text != nullptr ? std::string_view(*text) : ""};
}

} // namespace

EventDictionary::EventDictionary(const Log& log, EventField field)
    : log_(&log), isOfNode_(field == EventField::node) {
    auto all = isOfNode_ ? mapped<Value>(log.snapshot->records().hosts, std::identity())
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

std::optional<std::size_t> EventDictionary::rankOfValue(const Value& value) const {
    const auto found = std::ranges::equal_range(values_, sortKeyOf(value), {}, sortKeyOf);
    return found.empty() ? std::nullopt
                         : std::optional(static_cast<std::size_t>(found.begin() - values_.begin()));
}

std::vector<std::size_t> EventDictionary::sort(std::vector<LogRow>& rows) const {
    std::vector<std::size_t> next(values_.size() + 1);
    std::ranges::for_each(rows, [&](LogRow row) { ++next[rankOf(row) + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<LogRow> sorted(rows.size());
    std::ranges::for_each(rows, [&](LogRow row) { sorted[next[rankOf(row)]++] = row; });
    rows = std::move(sorted);
    return next;
}

std::vector<LogRow> EventDictionary::rowsWith(std::span<const std::size_t> ranks, RowRange range) {
    // A join asks for one value after another. After two passes' worth of that, the rows are sorted out once.
    scanned_ += range.size() + values_.size();
    if (ranks.size() > 1 || scanned_ <= 2 * std::size_t{log_->size()}) {
        std::vector<std::uint8_t> isWanted(values_.size());
        std::ranges::for_each(ranks, [&](std::size_t rank) { isWanted[rank] = 1; });
        return filtered(range, [&](LogRow row) { return isWanted[rankOf(row)] != 0; });
    }
    if (ranks.empty()) {
        return {};
    }
    if (rankEnds_.empty()) {
        sortedRows_ = mapped(log_->rows(), std::identity());
        rankEnds_ = sort(sortedRows_);
    }
    const auto own = std::span(sortedRows_)
                         .first(rankEnds_[ranks[0]])
                         .subspan(ranks[0] == 0 ? 0 : rankEnds_[ranks[0] - 1]);
    return {std::ranges::lower_bound(own, range.first), std::ranges::lower_bound(own, range.last)};
}

} // namespace faultline::logs
