#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/failures/failure_table.h"
#include "core/ingest/tables/quantity.h"

#include <algorithm>
#include <cmath>

namespace faultline::ingest {
namespace {

/// Rounded to the millisecond, since a fraction of a day is no more exact than that.
std::optional<std::chrono::microseconds> microsIn(double seconds) {
    constexpr double threeCenturies = 1e10;
    return std::abs(seconds) < threeCenturies
               ? std::optional(std::chrono::microseconds(std::llround(seconds * 1e3) * 1000))
               : std::nullopt;
}

/// Only "01/02/2026" and the like can be read two ways.
bool startsWithDayOrMonth(std::string_view text) {
    const auto mark = text.find_first_of("/.-");
    return mark <= 2 && mark + 1 < text.size() && isDigit(text[0]) && isDigit(text[mark + 1]);
}

} // namespace

FailureClock::FailureClock(Parse& file, const FailureRows& table, const FailureColumns& columns)
    : context_(file.options().timeContext()), mark_(file.options().decimal) {
    settleDecimalMark(file, table, {columns.start, columns.end, columns.duration});
    std::vector<double> numbers;
    std::size_t filled = 0;
    std::size_t dates = 0;
    for (const auto& row : table.rows) {
        const auto text = columns.start.of(row);
        filled += isMissing(text) ? 0 : 1;
        if (const auto value = number(text)) {
            numbers.push_back(*value);
            // An epoch, or a date such as 20260301.
            dates += *value >= 1e9 || (text.size() == 8 && parseTime(text)) ? 1 : 0;
        }
    }
    if (numbers.size() * 2 >= filled && dates * 10 < numbers.size() * 9) {
        const auto [least, most] = std::ranges::minmax(numbers);
        settleOffsets(file, table.columns[columns.start.columns[0]], least, most);
    } else {
        settleDateOrder(file, table, columns);
    }
    if (columns.duration) {
        const auto given = spanUnitIn(file.options().offsetUnit);
        spanUnit_ = spanUnitIn(table.columns[columns.duration.columns[0]]);
        spanUnit_ = spanUnit_ ? spanUnit_ : (given ? given : unit_);
    }
}

void FailureClock::settleDecimalMark(Parse& file, const FailureRows& table,
                                     std::initializer_list<Field> fields) {
    const TableReader::Row* unclearRow = nullptr;
    std::string unclear;
    for (auto row = table.rows.begin(); row != table.rows.end() && mark_ == DecimalMark::unknown; ++row) {
        for (const auto& field : fields) {
            const auto text = field.of(*row);
            if (text.find_first_not_of("0123456789., ") != std::string::npos ||
                text.find_first_of(".,") == std::string::npos || !parseQuantity(text, DecimalMark::unknown)) {
                continue;
            }
            mark_ = mark_ == DecimalMark::unknown ? decimalMarkOf(text) : mark_;
            if (unclearRow == nullptr && contains(text, ",")) {
                unclearRow = &*row;
                unclear = text;
            }
        }
    }
    if (mark_ == DecimalMark::unknown && unclearRow != nullptr) {
        file.askUser(
            unclearRow->line,
            "the comma in '{}' may mark decimals or thousands. Give --decimal point or --decimal comma",
            unclear);
    }
    mark_ = mark_ == DecimalMark::unknown ? DecimalMark::point : mark_;
}

void FailureClock::settleDateOrder(Parse& file, const FailureRows& table, const FailureColumns& columns) {
    std::optional<std::pair<LineNumber, std::string>> unclear;
    for (auto row = table.rows.begin(); row != table.rows.end() && context_.order == DateOrder::unknown;
         ++row) {
        for (const auto& text : {columns.start.of(*row), columns.end.of(*row)}) {
            if (!startsWithDayOrMonth(text)) {
                continue;
            }
            const auto dayFirst = parseTime(text, {context_.zone, DateOrder::dayFirst, context_.year});
            const auto monthFirst = parseTime(text, {context_.zone, DateOrder::monthFirst, context_.year});
            if (dayFirst.has_value() != monthFirst.has_value()) {
                context_.order = dayFirst ? DateOrder::dayFirst : DateOrder::monthFirst;
            } else if (dayFirst != monthFirst && !unclear) {
                unclear = {row->line, text};
            }
        }
    }
    if (unclear && context_.order == DateOrder::unknown) {
        file.askUser(unclear->first,
                     "either number of '{}' may be the month. Give --dates dmy or --dates mdy",
                     unclear->second);
    }
}

void FailureClock::settleOffsets(Parse& file, const std::string& heading, double least, double most) {
    const auto& options = file.options();
    unit_ = spanUnitIn(options.offsetUnit.empty() ? heading : options.offsetUnit);
    // Spreadsheets count days from the end of 1899. This range is 1995 to 2036.
    if (!unit_ && options.origin.empty() && least > 35'000 && most < 50'000) {
        unit_ = spanUnitIn("d");
        origin_ = context_.zone.toUtc({2000, 1, 1}) - std::chrono::days(36'526);
        file.warn(0,
                  "the numbers under '{}' were read as a spreadsheet's dates. If they are offsets, give "
                  "--origin DATE and --offset-unit",
                  heading);
        return;
    }
    if (!unit_) {
        // The largest unit in which the table spans less than ten years.
        constexpr double decadeInDays = 3653;
        unit_ = spanUnitIn(most <= decadeInDays ? "d" : (most <= decadeInDays * 24 ? "h" : "s"));
        file.warn(0,
                  "the times under '{}' have no unit; by their size they were read as {}. If that is "
                  "wrong, give --offset-unit ms, s, min, h or d",
                  heading, unit_->name);
    }
    if (options.origin.empty()) {
        file.warn(0,
                  "the times under '{}' count {} from a day that the file does not give, which is shown "
                  "as day 0. Intervals hold, but there are no dates, weekdays or hours until you give "
                  "--origin DATE",
                  heading, unit_->name);
    } else {
        origin_ = parseTime(options.origin, context_).value();
    }
}

std::optional<double> FailureClock::number(std::string_view text) const {
    if (const auto plain = mark_ == DecimalMark::comma ? std::nullopt : parseNumber(text)) {
        return plain;
    }
    const auto quantity = text.find_first_not_of("0123456789., ") == std::string_view::npos
                              ? parseQuantity(text, mark_)
                              : std::nullopt;
    return quantity ? std::optional(quantity->value) : std::nullopt;
}

std::optional<Time> FailureClock::time(std::string_view text) const {
    if (!unit_) {
        return parseTime(text, context_);
    }
    const auto offset = number(text);
    const auto micros = offset ? microsIn(*offset * unit_->seconds) : std::nullopt;
    return micros ? std::optional(origin_ + *micros) : std::nullopt;
}

std::optional<std::chrono::microseconds> FailureClock::span(std::string_view text) const {
    if (const auto parts = split(text, ':'); parts.size() == 2 || parts.size() == 3) {
        double seconds = 0;
        for (std::size_t at = 0; at < 3; ++at) {
            seconds = (seconds * 60) + (at < parts.size() ? parseNumber(parts[at]).value_or(NAN) : 0);
        }
        return microsIn(seconds);
    }
    const auto digits = std::min(text.find_first_not_of("0123456789.,"), text.size());
    const auto suffix = trim(text.substr(digits));
    const auto unit = suffix.empty()
                          ? spanUnit_
                          : (std::ranges::all_of(suffix, isLetter) ? spanUnitIn(suffix) : std::nullopt);
    const auto count = number(text.substr(0, digits));
    return count && unit ? microsIn(*count * unit->seconds) : std::nullopt;
}

} // namespace faultline::ingest
