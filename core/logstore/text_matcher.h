#pragma once

#include "core/cluster/scope.h"

#include <functional>
#include <memory>
#include <span>

namespace faultline::logs {

/// Finds a query in text. For one thread at a time.
class Matcher {
public:
    using Found = std::function<void(std::size_t line)>;

    /// Throws if it is no regular expression.
    explicit Matcher(const TextQuery& query);
    Matcher(const Matcher&) = delete;
    Matcher& operator=(const Matcher&) = delete;
    ~Matcher();

    /// Calls `found` with the place, counted from 0, of each line that matches.
    void findLines(std::string_view lines, const Found& found);
    /// Whether a match lies wholly between two places in a line, of which the rest counts only for ^, $ and
    /// \b.
    bool matchesWithin(std::string_view line, std::size_t from, std::size_t to) const;
    /// In lower case. Every line of ASCII that matches holds one of them. Empty if no such few are known.
    std::span<const std::string> clues() const { return clues_; }
    /// The start and the length of each match in one line.
    std::vector<std::pair<std::size_t, std::size_t>> spansIn(std::string_view line) const;

private:
    void findByClues(std::string_view lines, const Found& found);
    void findWithoutClues(std::string_view lines, const Found& found) const;
    bool matches(std::string_view line, bool surelyAscii) const;
    /// Where each clue stands in `lines`, in order.
    std::vector<std::size_t> cluesIn(std::string_view lines);
    /// Where the first match at or after `from` may start; the end of `lines` if there is none.
    std::size_t sweep(std::string_view lines, std::size_t from) const;

    struct Compiled;
    std::unique_ptr<Compiled> compiled_;
    std::vector<std::string> clues_;
    std::string lowered_;
};

/// The lines of a log that hold a query.
struct Hits {
    /// A bit for each ordinal.
    std::vector<std::uint64_t> bits;
    /// False while the search goes on.
    bool complete = true;

    bool has(std::uint32_t ordinal) const { return ((bits[ordinal / 64] >> (ordinal % 64)) & 1U) != 0; }
};

} // namespace faultline::logs
