#pragma once

#include "core/logstore/log.h"

namespace faultline::logs {

/// Rows in order. A range without holes costs no memory, and any other choice 1.5 bits for each row of the
/// log.
class Rows {
public:
    /// Row n is bit n % 64 of word n / 64.
    using Bits = std::vector<std::uint64_t>;
    static constexpr std::size_t perWord = 64;
    /// With room for every row of the log.
    static Bits noneOf(const Log& log) { return Bits((log.size() / perWord) + 1); }

    Rows() = default;
    explicit Rows(RowRange range) : range_(range) {}
    explicit Rows(Bits bits);

    std::size_t size() const { return bits_.empty() ? range_.size() : before_.back(); }
    LogRow operator[](std::size_t at) const;
    /// The place of `row`, or of the first after it.
    std::size_t placeOf(LogRow row) const;
    /// At most `count` of them.
    std::vector<LogRow> slice(std::size_t first, std::size_t count) const;

private:
    RowRange range_;
    Bits bits_;
    /// How many rows come before each word, and then how many there are.
    std::vector<std::uint32_t> before_;
};

/// Which lines count as being around a line.
enum class Among : std::uint8_t { node, file, all };
/// All of them, and so as far around `row` as anyone scrolls.
Rows linesAround(const Log& log, LogRow row, Among among);

} // namespace faultline::logs
