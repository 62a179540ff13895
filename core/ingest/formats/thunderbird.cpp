// LABEL EPOCH DATE HOST, and then a line of syslog, as Sandia published for Thunderbird, Spirit and Liberty.
// The label was added by the data set's publishers, and is not used.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

namespace faultline::ingest {
namespace thunderbird {
namespace {

Fit read(std::string_view text, LogLine& line) {
    std::int64_t seconds = 0;
    takeWord(text);
    if (!takeNumber(text, 9, 10, seconds) || !take(text, ' ') || takeWord(text).size() != 10) {
        return Fit::none;
    }
    line.host = takeWord(text);
    if (Stamp local; !takeStamp(text, local) || local.kind != Stamp::Kind::yearless) {
        return Fit::none;
    }
    line.stamp = {Stamp::Kind::utc, seconds * 1'000'000};
    skipSpaces(text);
    takeWord(text);
    takeTag(text, line);
    line.message = text;
    return Fit::firm;
}

} // namespace
} // namespace thunderbird

const Format thunderbirdFormat{
    .name = "thunderbird",
    .title = "a Thunderbird log",
    .detect = [](const Sample& sample) { return fitsSample(sample, thunderbird::read); },
    .log = {fixedParser<thunderbird::read>, false}};

} // namespace faultline::ingest
