#pragma once

#include "app/pull/json_api.h"
#include "app/pull/query_text.h"

#include <deque>

// Loki answers a query with its first few thousand lines, and has no cursor to go on from.
namespace faultline::pull::loki {

using Nanoseconds = std::int64_t;

inline Nanoseconds nanosOf(Time time) {
    return microsOf(time) * 1000;
}

struct Entry {
    Nanoseconds time = 0;
    std::shared_ptr<const Labels> labels;
    std::string line;
};

/// What the queries to one server share.
struct Store {
    JsonApi api;
    /// The labels that a selector may test. The others are structured metadata.
    std::vector<std::string> indexed = {};
    /// The most lines of one answer, once the server has said so.
    std::optional<std::size_t> mostLines = {};

    bool isIndexed(std::string_view label) const { return std::ranges::count(indexed, label) > 0; }
};

/// All lines of one query, oldest first, each once.
class Pages {
public:
    /// Adds to `shortfalls` whatever cannot be had.
    Pages(Store& store, Selector query, Period span, std::vector<std::string>& shortfalls);

    /// Null after the last line.
    const Entry* front();
    void pop() { waiting_.pop_front(); }

private:
    using Page = std::vector<Entry>;
    std::size_t usualLimit() const;
    Page ask(const Selector& query, Nanoseconds from, Nanoseconds to, std::size_t limit);
    void turnPage();
    Page allAt(Nanoseconds stamp, Page first);
    void addByHalves(const Selector& query, Page page, std::size_t full, Page& all);

    Store* store_;
    Selector query_;
    /// What is still to be asked for. The end does not count.
    Nanoseconds from_;
    Nanoseconds to_;
    std::vector<std::string>* shortfalls_;
    std::deque<Entry> waiting_;
};

} // namespace faultline::pull::loki
