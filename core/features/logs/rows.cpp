#include "core/features/logs/rows.h"

#include <algorithm>
#include <bit>

namespace faultline::logs {

Rows::Rows(Bits bits) : bits_(std::move(bits)), before_(bits_.size() + 1) {
    for (std::size_t word = 0; word < bits_.size(); ++word) {
        before_[word + 1] = before_[word] + static_cast<std::uint32_t>(std::popcount(bits_[word]));
    }
}

LogRow Rows::operator[](std::size_t at) const {
    if (bits_.empty()) {
        return range_.first + static_cast<LogRow>(at);
    }
    const auto word = static_cast<std::size_t>(std::ranges::upper_bound(before_, at) - before_.begin()) - 1;
    auto rest = bits_[word];
    for (std::size_t place = before_[word]; place < at; ++place) {
        rest &= rest - 1;
    }
    return static_cast<LogRow>(word * perWord) + static_cast<LogRow>(std::countr_zero(rest));
}

std::size_t Rows::placeOf(LogRow row) const {
    if (bits_.empty()) {
        return std::clamp(row, range_.first, range_.last) - range_.first;
    }
    const auto word = row / perWord;
    const auto lower = (std::uint64_t{1} << (row % perWord)) - 1;
    return word < bits_.size() ? before_[word] + static_cast<std::size_t>(std::popcount(bits_[word] & lower))
                               : size();
}

std::vector<LogRow> Rows::slice(std::size_t first, std::size_t count) const {
    std::vector<LogRow> part(std::min(count, size() - std::min(first, size())));
    for (auto& row : part) {
        row = (*this)[first++];
    }
    return part;
}

Rows linesAround(const Log& log, LogRow row, Among among) {
    const auto& file = log.files[log.fileAt(log.ordinal(row))];
    if (among == Among::all || (among == Among::file && log.files.size() == 1)) {
        return Rows(log.rows());
    }
    auto bits = Rows::noneOf(log);
    for (const auto other : log.rows()) {
        if (among == Among::node ? log.node(other) == log.node(row) : file.holds(log.ordinal(other))) {
            bits[other / Rows::perWord] |= std::uint64_t{1} << (other % Rows::perWord);
        }
    }
    return Rows(std::move(bits));
}

} // namespace faultline::logs
