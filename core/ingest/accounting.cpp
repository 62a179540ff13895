#include "core/ingest/accounting.h"

#include "core/base/number.h"
#include "core/base/text.h"

namespace faultline::ingest {

std::int64_t accountingNumber(std::string_view cell, std::string_view what) {
    const auto number = parseInteger(cell);
    if (!number) {
        fail("its {} is not a whole number: '{}'", what, shortened(cell, 40));
    }
    return *number;
}

std::optional<Time> accountingTime(std::string_view cell, std::string_view what) {
    constexpr std::int64_t secondsEnd = 100'000'000'000;
    const auto count = cell.empty() ? 0 : accountingNumber(cell, what);
    if (count >= secondsEnd * 1'000'000) {
        fail("its {} is not a time: '{}'", what, cell);
    }
    const std::int64_t micros = count < secondsEnd ? 1'000'000 : (count < secondsEnd * 1000 ? 1000 : 1);
    return count <= 0 ? std::nullopt : std::optional(timeFromMicros(count * micros));
}

void readAccountingLines(Parse& file, const std::function<void(const Line&)>& read) {
    while (const auto line = file.lines().next()) {
        file.skipOnError(line->number, [&] {
            if (const auto text = trim(line->text); !text.empty() && !text.starts_with('#')) {
                read({text, line->number, line->ended});
            }
        });
    }
}

bool startsWithRecord(const Sample& sample, const std::function<bool(std::string_view)>& isRecord) {
    int left = 5;
    for (const auto& line : sample.lines()) {
        if (const auto text = trim(line);
            !text.empty() && !text.starts_with('#') && left-- > 0 && isRecord(text)) {
            return true;
        }
    }
    return false;
}

} // namespace faultline::ingest
