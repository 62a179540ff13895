#include "core/base/text.h"
#include "core/base/time.h"
#include "core/ingest/workbook/workbook.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cmath>

namespace faultline::ingest {

CellFormat builtInCellFormat(int id) {
    const auto within = [id](int first, int last) { return id >= first && id <= last; };
    if (within(9, 10)) {
        return CellFormat::percent;
    }
    if (id == 46) {
        return CellFormat::duration;
    }
    // Those from 27 and from 50 are East Asian dates.
    return within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) ? CellFormat::date
                                                                                : CellFormat::number;
}

CellFormat cellFormatOf(std::string_view code) {
    static const RE2 elapsed(R"((?i)\[(?:h+|m+|s+)\])");
    static const RE2 literal(R"("[^"]*"|[\\_*].|\[[^\]]*\]|general)");
    auto bare = lower(code);
    RE2::GlobalReplace(&bare, literal, "");
    if (RE2::PartialMatch(code, elapsed)) {
        return CellFormat::duration;
    }
    if (bare.find_first_of("ymdhs") != std::string::npos) {
        return CellFormat::date;
    }
    return contains(bare, "%") ? CellFormat::percent : CellFormat::number;
}

std::string cellText(double value, CellFormat format, bool from1904) {
    using namespace std::chrono;
    constexpr double daysToYear10000 = 2'958'466;
    if (format == CellFormat::percent) {
        return fmt::format("{:.15g}%", value * 100);
    }
    if (format == CellFormat::number || value < 0 || value >= daysToYear10000) {
        return fmt::format("{}", value);
    }
    const milliseconds length(std::llround(value * 86'400'000));
    if (format == CellFormat::duration || value < 1) {
        const auto whole = round<seconds>(length).count();
        return fmt::format("{:02}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
    }
    // Excel counts a 29 February 1900.
    const sys_days origin = from1904 ? year(1904) / 1 / 1 : year(1899) / 12 / (value < 60 ? 31 : 30);
    return formatUtc("%Y-%m-%d %H:%M:%E*S", origin + length);
}

} // namespace faultline::ingest
