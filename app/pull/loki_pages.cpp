#include "app/pull/loki_pages.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <re2/re2.h>

#include <set>

namespace faultline::pull::loki {
namespace {

/// A test that parts the lines of a page, as two queries that between them find all that one finds.
struct Halves {
    std::array<Selector, 2> queries;
    std::function<bool(const Entry&)> isInFirst;
};

std::string valueOf(const Entry& entry, const std::string& label) {
    const auto found = entry.labels->find(label);
    return found == entry.labels->end() ? "" : found->second;
}

std::optional<Halves> halvesByLabel(const Store& store, const Selector& query, std::span<const Entry> page) {
    constexpr std::size_t mostValues = 500;
    for (const auto& label : store.indexed) {
        auto values = mapped(page, [&](const Entry& entry) { return valueOf(entry, label); });
        sortUnique(values);
        if (values.size() < 2) {
            continue;
        }
        values.resize(std::min(values.size() / 2, mostValues));
        const auto pattern =
            join(mapped(values, [](const auto& value) { return RE2::QuoteMeta(value); }), "|");
        const auto half = [&](std::string_view test) {
            return selectorIn(query.with({matcher(label, test, pattern)}));
        };
        return Halves{{half("=~"), half("!~")}, [=](const Entry& entry) {
                          return std::ranges::binary_search(values, valueOf(entry, label));
                      }};
    }
    return std::nullopt;
}

/// By the piece of text that the nearest to half of the lines hold.
std::optional<Halves> halvesByText(const Selector& query, std::span<const Entry> page) {
    constexpr std::size_t longestPiece = 3;
    std::map<std::string_view, std::int64_t> holders;
    for (const auto& entry : page) {
        std::set<std::string_view> pieces;
        for (std::size_t at = 0; at < entry.line.size(); ++at) {
            for (std::size_t length = 1; length <= longestPiece; ++length) {
                pieces.insert(std::string_view(entry.line).substr(at, length));
            }
        }
        std::ranges::for_each(pieces, [&](std::string_view piece) { ++holders[piece]; });
    }
    std::erase_if(holders,
                  [&](const auto& each) { return each.second == std::ssize(page) || !isAscii(each.first); });
    if (holders.empty()) {
        return std::nullopt;
    }
    const std::string piece(std::ranges::min_element(holders, {}, [&](const auto& each) {
                                return std::abs((2 * each.second) - std::ssize(page));
                            })->first);
    const auto half = [&](std::string_view test) {
        return Selector{"", query.matchers, query.after + matcher(" ", test, piece)};
    };
    return Halves{{half("|="), half("!=")},
                  [piece](const Entry& entry) { return contains(entry.line, piece); }};
}

} // namespace

Pages::Pages(Store& store, Selector query, Period span, std::vector<std::string>& shortfalls)
    : store_(&store), query_(std::move(query)), from_(nanosOf(span.start)),
      to_(nanosOf(span.end + Duration(1))), shortfalls_(&shortfalls) {}

const Entry* Pages::front() {
    while (waiting_.empty() && from_ < to_) {
        turnPage();
    }
    return waiting_.empty() ? nullptr : &waiting_.front();
}

std::size_t Pages::usualLimit() const {
    constexpr std::size_t lokisDefault = 5000;
    return std::min(store_->mostLines.value_or(lokisDefault), lokisDefault);
}

Pages::Page Pages::ask(const Selector& query, Nanoseconds from, Nanoseconds to, std::size_t limit) {
    static const RE2 overLimit(R"(max entries limit.*\(\d+ > (\d+)\))");
    limit = std::min(limit, store_->mostLines.value_or(limit));
    Page page;
    const auto read = [&](simdjson::dom::element data) {
        if (std::string_view(data["resultType"]) != "streams") {
            fail("{}: the query gives numbers, and only lines can be pulled from Loki",
                 store_->api.server().name());
        }
        for (const auto stream : data["result"]) {
            const auto labels = std::make_shared<const Labels>(labelsOf(stream["stream"]));
            for (const simdjson::dom::array entry : stream["values"]) {
                const auto time = parseInteger(std::string_view(entry.at(0))).value_or(-1);
                if (time >= from && time < to) {
                    page.push_back({time, labels, std::string(std::string_view(entry.at(1)))});
                }
            }
        }
    };
    try {
        append(*shortfalls_, store_->api.ask({"/loki/api/v1/query_range",
                                              {{"query", query.with({})},
                                               {"start", std::to_string(from)},
                                               {"end", std::to_string(to)},
                                               {"limit", std::to_string(limit)},
                                               {"direction", "forward"}}},
                                             read));
    } catch (const Refusal& refusal) {
        std::size_t most = 0;
        if (!RE2::PartialMatch(refusal.what(), overLimit, &most) || most == 0 || most >= limit) {
            throw;
        }
        store_->mostLines = most;
        return ask(query, from, to, most);
    }
    std::ranges::stable_sort(page, {}, &Entry::time);
    return page;
}

/// A page may end amid the lines of its last stamp, so the next starts with that stamp. A short page is not
/// taken for the last, since a proxy may have lowered the limit.
void Pages::turnPage() {
    auto page = ask(query_, from_, to_, usualLimit());
    if (page.empty()) {
        from_ = to_;
        return;
    }
    const auto last = page.back().time;
    if (page.front().time < last) {
        std::erase_if(page, [&](const Entry& entry) { return entry.time == last; });
        from_ = last;
    } else if (page.size() >= usualLimit() || (last + 1 < to_ && !ask(query_, last + 1, to_, 1).empty())) {
        page = allAt(last, std::move(page));
        from_ = last + 1;
    } else {
        from_ = to_;
    }
    append(waiting_, std::move(page));
}

/// For a stamp whose lines fill a page.
Pages::Page Pages::allAt(Nanoseconds stamp, Page first) {
    constexpr std::size_t raisedLimit = 100'000;
    auto page = ask(query_, stamp, stamp + 1, raisedLimit);
    if (page.size() > first.size() && page.size() < store_->mostLines.value_or(raisedLimit)) {
        return page;
    }
    Page all;
    const auto full = std::max(page.size(), first.size());
    addByHalves(query_, page.size() > first.size() ? std::move(page) : std::move(first), full, all);
    return all;
}

/// `page` is the answer to `query`, and lacks lines if it has `full` of them.
void Pages::addByHalves(const Selector& query, Page page, std::size_t full, Page& all) {
    if (page.size() >= full) {
        const auto stamp = page[0].time;
        auto halves = halvesByLabel(*store_, query, page);
        halves = halves ? halves : halvesByText(query, page);
        if (halves) {
            auto first = ask(halves->queries[0], stamp, stamp + 1, full);
            auto second = ask(halves->queries[1], stamp, stamp + 1, full);
            // A parser in the query may have changed the label that was tested.
            if (first.size() + second.size() >= page.size() &&
                std::ranges::all_of(first, halves->isInFirst) &&
                std::ranges::none_of(second, halves->isInFirst)) {
                page = {};
                addByHalves(halves->queries[0], std::move(first), full, all);
                addByHalves(halves->queries[1], std::move(second), full, all);
                return;
            }
        }
        shortfalls_->push_back(
            fmt::format("at least {} have the stamp {}, and the server gives no more of them",
                        counted(full, "line"), formatTime(timeFromMicros(stamp / 1000))));
    }
    append(all, std::move(page));
}

} // namespace faultline::pull::loki
