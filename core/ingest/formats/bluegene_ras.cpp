// LOCAL-TIME LOCATION TYPE COMPONENT LEVEL MESSAGE. Loghub puts LABEL EPOCH DATE LOCATION before that. The
// label was added by the data set's publishers, and is not used.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

namespace faultline::ingest {
namespace bluegene_ras {
namespace {

/// "2005-06-03-15.42.50.363779"
bool readLocalTime(std::string_view word, Stamp& stamp) {
    constexpr std::string_view layout = "2005-06-03-15.42.50";
    if (word.size() < layout.size() || word.size() > 32 || word[10] != '-' || word[13] != '.' ||
        word[16] != '.') {
        return false;
    }
    std::string spelt(word);
    spelt[10] = 'T';
    spelt[13] = spelt[16] = ':';
    std::string_view rest = spelt;
    return takeStamp(rest, stamp) && rest.empty();
}

Fit read(std::string_view text, LogLine& line) {
    constexpr int mostBefore = 4;
    constexpr std::int64_t second = 1'000'000;
    std::optional<std::int64_t> epoch;
    for (int before = 0;; ++before) {
        auto word = takeWord(text);
        if (readLocalTime(word, line.stamp)) {
            break;
        }
        if (before == mostBefore) {
            return Fit::none;
        }
        if (std::int64_t seconds = 0; takeNumber(word, 9, 10, seconds) && word.empty()) {
            epoch = seconds;
        }
    }
    if (epoch) {
        line.stamp = {Stamp::Kind::utc, (*epoch * second) + (line.stamp.micros % second)};
    }
    const auto location = takeWord(text);
    line.host = location == "NULL" || location == "UNKNOWN_LOCATION" || !isHostName(location) ? "" : location;
    const auto type = takeWord(text);
    line.program = takeWord(text);
    line.severity = severityNamed(takeWord(text));
    line.message = text;
    return epoch || type == "RAS" || type == "NULL" ? Fit::firm : Fit::loose;
}

} // namespace
} // namespace bluegene_ras

const Format blueGeneRasFormat{
    .name = "bluegene",
    .title = "a BlueGene RAS log",
    .detect = [](const Sample& sample) { return fitsSample(sample, bluegene_ras::read); },
    .log = {fixedParser<bluegene_ras::read>, false}};

} // namespace faultline::ingest
