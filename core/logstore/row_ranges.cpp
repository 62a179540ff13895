#include "core/logstore/row_ranges.h"

namespace faultline {

bool RowList::has(LogRow row) const {
    const auto at = countLeading([&](LogRow other) { return other < row; });
    return at < size() && (*this)[at] == row;
}

std::vector<LogRow> RowList::slice(std::size_t first, std::size_t last) const {
    return mapped(std::views::iota(first, last), [&](std::size_t at) { return (*this)[at]; });
}

} // namespace faultline
