#pragma once

#include "core/cluster/nccl_run.h"

#include <optional>
#include <span>
#include <string_view>

namespace faultline::ingest {

/// The columns of an nccl-tests table. They differ by version and by collective, so they come from its
/// header.
class NcclColumns {
public:
    /// Absent unless the words, after the '#', are the header's.
    static std::optional<NcclColumns> fromHeader(std::span<const std::string_view> header);

    /// Whether the words start a row: a size, a count and a data type.
    static bool startsRow(std::span<const std::string_view> words);
    /// A time, a bandwidth, a count of wrong values or N/A.
    static bool isFigure(std::string_view word);

    /// A row's numbers, from its first time column on. They stop where another message interrupted it.
    std::span<const std::string_view> figuresOf(std::span<const std::string_view> row) const;
    std::size_t figureCount() const { return perHalf_ * halves_; }

    /// Fills in the out-of-place and in-place results that are complete. False if none is, or they misfit.
    bool read(std::span<const std::string_view> figures, NcclRun::Row& row) const;

private:
    bool hasRoot_ = false;
    /// Old versions print the largest error where newer ones count wrong values.
    bool countsWrong_ = false;
    std::size_t halves_ = 0;
    std::size_t perHalf_ = 0;
    std::size_t busbw_ = 0;
};

} // namespace faultline::ingest
