#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/nccl/text_output.h"

#include <algorithm>

namespace faultline::ingest {

std::optional<NcclColumns> NcclColumns::fromHeader(std::span<const std::string_view> header) {
    const auto is = [](std::string_view name) {
        return [name](std::string_view word) { return equalsIgnoringCase(word, name); };
    };
    const auto isTime = [&](std::string_view word) { return is("time")(word) || is("cputime")(word); };
    const auto time = std::ranges::find_if(header, isTime);
    const auto busbw = std::find_if(time, header.end(), is("busbw"));
    if (busbw == header.end() || !(is("size")(header[0]) || is("bytes")(header[0]))) {
        return std::nullopt;
    }
    const auto secondHalf = std::find_if(busbw, header.end(), isTime);
    NcclColumns columns;
    columns.hasRoot_ = std::any_of(header.begin(), time, is("root"));
    columns.countsWrong_ = std::ranges::any_of(header, is("#wrong"));
    columns.halves_ = secondHalf == header.end() ? 1 : 2;
    columns.perHalf_ = static_cast<std::size_t>(std::find_if(time, secondHalf, is("timestamp")) - time);
    columns.busbw_ = static_cast<std::size_t>(busbw - time);
    return columns;
}

bool NcclColumns::startsRow(std::span<const std::string_view> words) {
    return words.size() >= 3 && allDigits(words[0]) && allDigits(words[1]) && isLetter(words[2][0]) &&
           !isFigure(words[2]);
}

bool NcclColumns::isFigure(std::string_view word) {
    return parseNumber(word) || equalsIgnoringCase(word, "N/A") || word == "nan" || word == "-nan" ||
           word == "inf";
}

std::span<const std::string_view> NcclColumns::figuresOf(std::span<const std::string_view> row) const {
    // The data type and the reduction come next; the second is blank for some collectives.
    auto first = row.begin() + 3;
    if (first != row.end() && !isFigure(*first)) {
        ++first;
    }
    std::span figures(first, std::find_if_not(first, row.end(), isFigure));
    // The root may be blank too. Then the column after busbw comes early, and it has no decimal point.
    const bool rootBlank =
        figures.size() > busbw_ + 1 && !contains(figures[busbw_ + 1], ".") && contains(figures[busbw_], ".");
    if (hasRoot_ && !figures.empty() && !rootBlank) {
        figures = figures.subspan(1);
    }
    return figures.first(std::min(figures.size(), figureCount()));
}

bool NcclColumns::read(std::span<const std::string_view> figures, NcclRun::Row& row) const {
    for (std::size_t half = 0; half < halves_ && figures.size() >= (half + 1) * perHalf_; ++half) {
        const auto cells = figures.subspan(half * perHalf_, perHalf_);
        const auto check = busbw_ + 1 < perHalf_ ? parseNumber(cells[busbw_ + 1]) : std::nullopt;
        // A count with decimals is a time that has shifted into this column.
        if (check && countsWrong_ && contains(cells[busbw_ + 1], ".") && !contains(cells[busbw_ + 1], "e")) {
            return false;
        }
        (half == 0 ? row.outOfPlace : row.inPlace) = parseNumber(cells[busbw_]).value_or(0);
        if (check) {
            // Old versions print a rounding error here, and only "Out of bounds" shows wrong values.
            row.wrong = row.wrong.value_or(0) +
                        (countsWrong_ ? static_cast<std::int64_t>(std::clamp(*check, 0.0, 1e15)) : 0);
        }
    }
    return row.outOfPlace.has_value();
}

} // namespace faultline::ingest
