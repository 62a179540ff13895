// RECORD NODE COMPONENT STATE EPOCH FLAG MESSAGE, from the clusters of Los Alamos.
#include "core/ingest/formats/registry.h"
#include "core/ingest/logs/scanner.h"

namespace faultline::ingest {
namespace lanl_hpc {
namespace {

Fit read(std::string_view text, LogLine& line) {
    if (!allDigits(takeWord(text))) {
        return Fit::none;
    }
    const auto node = takeWord(text);
    line.program = takeWord(text);
    takeWord(text);
    std::int64_t seconds = 0;
    if (line.program.empty() || !isLetter(line.program[0]) || !takeNumber(text, 9, 10, seconds) ||
        !take(text, ' ')) {
        return Fit::none;
    }
    if (const auto flag = takeWord(text); flag != "0" && flag != "1" && flag != "-1") {
        return Fit::none;
    }
    line.stamp = {Stamp::Kind::utc, seconds * 1'000'000};
    // This field may also hold a command's number or a partition's name.
    line.host = allDigits(node) || line.program == "partition" ? "" : node;
    line.message = text;
    return text.empty() ? Fit::loose : Fit::firm;
}

} // namespace
} // namespace lanl_hpc

const Format lanlHpcFormat{.name = "lanl-hpc",
                           .title = "a LANL HPC log",
                           .detect = [](const Sample& sample) { return fitsSample(sample, lanl_hpc::read); },
                           .log = {fixedParser<lanl_hpc::read>, false}};

} // namespace faultline::ingest
