// ipmitool sel list and elist, and FreeIPMI's ipmi-sel: ID | DATE | TIME | SENSOR | EVENT...
// With ipmitool -c, commas stand for the bars.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace ipmi_sel {
namespace {

/// Where the BMC had no clock yet, the date reads Pre-Init.
const RE2& recordPattern() {
    static const RE2 record(
        R"((?:([A-Za-z][\w.-]*): )? *[0-9a-fA-F]{1,5} *\| *(\w+[-/.]\w+[-/.]\d+|Pre-?Init|PostInit|N/A|Unspecified) *\| *([^|]*?) *\| *(.*\|.*))");
    return record;
}

/// Converts the commas of ipmitool -c to bars. The result is valid until the thread's next call.
std::string_view withBars(std::string_view text) {
    static const RE2 commas(R"(^(?:[A-Za-z][\w.-]*: )?[0-9a-fA-F]{1,5},)");
    if (contains(text, "|") || !RE2::PartialMatch(text, commas)) {
        return text;
    }
    static const RE2 separator(",+");
    thread_local std::string barred;
    barred = text;
    RE2::GlobalReplace(&barred, separator, " | ");
    return barred;
}

/// Whether the day or the month comes first. Falls back to --dates if no date in the sample shows it.
DateOrder orderShownIn(const Sample& sample) {
    static const RE2 numeric(R"([|,] *(\d\d?)([/.])(\d\d?)[/.]\d+ *[|,])");
    int first = 0;
    int second = 0;
    std::string separator;
    for (re2::StringPiece rest(sample.text());
         RE2::FindAndConsume(&rest, numeric, &first, &separator, &second);) {
        if (first > 12 || second > 12 || separator == ".") {
            return second > 12 ? DateOrder::monthFirst : DateOrder::dayFirst;
        }
    }
    return sample.options().dateOrder;
}

/// Converts FreeIPMI's "NAME | TYPE | STATE | DIRECTION | EVENT", whose middle three may be missing, to
/// ipmitool's form. The result is valid until the thread's next call.
std::string_view inIpmitoolsWords(std::string_view fields) {
    static constexpr auto spellings = std::to_array<std::pair<std::string_view, std::string_view>>(
        {{"Power Supply Failure detected", "Failure detected"},
         {"Power Unit Failure detected", "Failure detected"},
         {"Predictive Failure", "Predictive failure"},
         {"Machine Check Exception", "Uncorrectable machine check exception"},
         {"Run-time Critical Stop", "Run-time critical stop"},
         {"OS Graceful Shutdown", "OS graceful shutdown"},
         {"Hard Reset", "Hard reset"},
         {"Power Cycle", "Power cycle"},
         {"Power Down", "Power down"}});
    auto cells = split(fields, '|');
    std::ranges::transform(cells, cells.begin(), trim);
    const bool ends = std::ranges::count(cells, "Deassertion Event") > 0;
    std::erase_if(cells, [](std::string_view cell) {
        return cell.ends_with("ssertion Event") || cell == "Nominal" || cell == "Warning" ||
               cell == "Critical";
    });
    if (cells.size() < 2) {
        return fields;
    }
    std::string event(cells.back());
    for (const auto& [own, usual] : spellings) {
        event = event.starts_with(own) ? std::string(usual) + event.substr(own.size()) : event;
    }
    thread_local std::string restated;
    restated = fmt::format("{}{}{} | {} | {}", cells.size() > 2 ? cells[1] : "", cells.size() > 2 ? " " : "",
                           cells[0], event, ends ? "Deasserted" : "Asserted");
    return restated;
}

constexpr std::string_view noEntries = "SEL has no entries";

LineParser parserFor(const Sample& sample) {
    const auto shown = orderShownIn(sample);
    return [context = TimeContext{{}, shown == DateOrder::unknown ? DateOrder::monthFirst : shown}](
               std::string_view text, LogLine& line) {
        if (trim(text) == noEntries) {
            line = {.stamp = {Stamp::Kind::relative}};
            return Fit::loose;
        }
        text = withBars(text);
        std::array<re2::StringPiece, 3> parts;
        std::string date;
        if (!RE2::FullMatch(text, recordPattern(), parts.data(), &date, &parts[1], &parts[2])) {
            // An OEM's record, or a piece of a kernel's panic, has no date.
            static const RE2 undated(R"( *[0-9a-fA-F]{1,5} \| (.*))");
            const bool found = RE2::FullMatch(text, undated, parts.data());
            line = {.program = "sel", .message = {parts[0].data(), parts[0].size()}};
            return found ? Fit::loose : Fit::none;
        }
        const auto view = [&](std::size_t part) {
            return std::string_view(parts.at(part).data(), parts.at(part).size());
        };
        line = {.host = view(0), .program = "sel", .message = view(2)};
        if (isLetter(date[0]) && !date.starts_with("Pre") && date != "Unspecified") {
            line.message = inIpmitoolsWords(line.message);
            std::ranges::replace(date, '-', ' ');
        }
        if (const auto time = parseTime(fmt::format("{} {}", date, view(1)), context)) {
            const bool zoned = view(1).ends_with("UTC") || view(1).ends_with("GMT") ||
                               view(1).find_first_of("+-") != std::string_view::npos;
            line.stamp = {zoned ? Stamp::Kind::utc : Stamp::Kind::wall, microsOf(*time)};
        }
        return Fit::firm;
    };
}

bool isEmpty(const Sample& sample) {
    return contains(sample.text().substr(0, 1024), noEntries) &&
           std::ranges::all_of(sample.lines(), [](const auto& text) {
               return trim(text).empty() || trim(text) == noEntries;
           });
}

bool detect(const Sample& sample) {
    static const RE2 telling(
        R"((?i)[|,] *(?:de)?asserted|[|,] *OEM record|#0x\w\w *\||(?m)^ID *[|,] ?Date *[|,] ?Time *[|,] ?Name|[|,] *[A-Z][a-z]{2}-\d\d-\d{4} *[|,])");
    if (!RE2::PartialMatch(sample.text(), telling)) {
        return isEmpty(sample);
    }
    return fitsSample(sample, [parser = parserFor(sample)](std::string_view text, LogLine& line) {
        return parser(text, line) == Fit::none ? Fit::none : Fit::firm;
    });
}

void parse(Parse& file) {
    // Until 1.8.19, ipmitool wrote the month first in every locale, and no zone. Since then the C locale has
    // a year of two digits, and the American one AM or PM.
    static const RE2 slashed(
        R"([|,] *\d\d?/\d\d?/(?:\d{4} *[|,] *[\d:]+ (?:[A-Z]{3}|[-+]\d)|\d\d *[|,] *[\d:]+ (?:[A-TV-Z][A-Z]{2}|[-+]\d)))");
    if (orderShownIn(file.sample()) == DateOrder::unknown &&
        RE2::PartialMatch(file.sample().text(), slashed)) {
        file.warn(0, "its dates were read month first, as ipmitool writes them in English. --dates dmy reads "
                     "them day first");
    }
}

} // namespace
} // namespace ipmi_sel

const Format ipmiSelFormat{.name = "ipmi-sel",
                           .title = "an IPMI system event log",
                           .detect = ipmi_sel::detect,
                           .parse = ipmi_sel::parse,
                           .log = {ipmi_sel::parserFor}};

} // namespace faultline::ingest
