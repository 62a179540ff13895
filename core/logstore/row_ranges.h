#pragma once

#include "core/base/ranges.h"
#include "core/logstore/storage.h"

// Sets of a log's rows.
namespace faultline {

/// Rows from `first` up to, but not including, `last`.
struct RowRange {
    LogRow first = 0;
    LogRow last = 0;

    std::size_t size() const { return last - first; }
    auto begin() const { return std::views::iota(first).begin(); }
    auto end() const { return std::views::iota(last).begin(); }
};

/// Consecutive rows, for the tightest loops. Hold it by value: the compiler can then keep it in registers,
/// whereas it must look into the Log again after each write to memory.
class RowBlock {
public:
    static constexpr LogRow mostRows = PackedNumbers::groupSize;

    /// The rows must lie between two neighbouring multiples of `mostRows`.
    RowBlock(RowRange rows, const LogStorage& storage)
        : rows_(rows), times_(storage.times.groupOf(rows.first)), nodes_(storage.nodes.groupOf(rows.first)),
          kinds_(storage.kinds.groupOf(rows.first)), ordinals_(storage.ordinals.groupOf(rows.first)) {}

    RowRange rows() const { return rows_; }
    Time clockTime(LogRow row) const { return timeFromMicros(times_[row]); }
    NodeId node(LogRow row) const { return LogStorage::nodeOf(nodes_[row]); }
    std::uint32_t kindIndex(LogRow row) const { return static_cast<std::uint32_t>(kinds_[row]); }
    Ordinal ordinal(LogRow row) const { return static_cast<Ordinal>(ordinals_[row]); }

private:
    RowRange rows_;
    PackedNumbers::Group times_;
    PackedNumbers::Group nodes_;
    PackedNumbers::Group kinds_;
    PackedNumbers::Group ordinals_;
};

/// Many rows in ascending order, such as all those of one node, in some two bytes each.
class RowList {
public:
    RowList() = default;
    explicit RowList(std::span<const LogRow> rows) {
        rows_.append(mapped<std::int64_t>(rows, std::identity()));
    }

    std::size_t size() const { return rows_.size(); }
    bool empty() const { return size() == 0; }
    LogRow operator[](std::size_t at) const { return static_cast<LogRow>(rows_[at]); }
    LogRow back() const { return (*this)[size() - 1]; }
    /// How many rows, from the first, pass a test that no later one passes.
    std::size_t countLeading(auto test) const {
        return *std::ranges::partition_point(std::views::iota(std::size_t{0}, size()),
                                             [&](std::size_t at) { return test((*this)[at]); });
    }
    bool has(LogRow row) const;
    std::vector<LogRow> slice(std::size_t first, std::size_t last) const;
    std::vector<LogRow> all() const { return slice(0, size()); }

private:
    PackedNumbers rows_;
};

} // namespace faultline
