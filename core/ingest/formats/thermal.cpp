// The job output of Azure's thermal_test.slurm. The script only says which nodes start, and leaves each one's
// result in a CSV of nvidia-smi's. Azure's guide to it shows lines that pass and fail a node, which are read
// too.
#include "core/base/text.h"
#include "core/ingest/checks/nvidia_samples.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace faultline::ingest {
namespace thermal {
namespace {

const std::string hostPattern = R"( on (?:node )?([^\s:!,()]*[^\s:!,().]))";
const RE2 launched(R"(\b\d\d:\d\d:\d\d.* starting ([^\s,]+),\d{4},\d+\s*$)");
const RE2 dated(R"(Current date: (\d{4}-\d\d-\d\d)\.(\d\d)h(\d\d)m(\d\d)s)");
const RE2 started("(?i)starting thermal test" + hostPattern);
const RE2 passed("(?i)all (?:\\d+ )?GPU thermal tests passed" + hostPattern);
const RE2 gpuFailed("(?i)GPU (\\d{1,3}) FAILED thermal test" + hostPattern);
const RE2 gpuPassed("(?i)GPU \\d+ passed thermal test");
const RE2 nodeFailed("(?i)THERMAL TEST FAILED" + hostPattern);

bool detect(const Sample& sample) {
    static const RE2 anyLine("(?i)starting thermal test on |thermal tests passed on |FAILED thermal test on "
                             "|THERMAL TEST FAILED on ");
    return RE2::PartialMatch(sample.text(), anyLine) ||
           (contains(sample.text(), " starting ") &&
            std::ranges::any_of(sample.lines(), [](const std::string& line) {
                return contains(line, " starting ") && RE2::PartialMatch(line, launched);
            }));
}

/// A node's start is recorded as a missing result, which the node's CSV replaces with a later one.
bool readLaunch(Parse& file, const Line& line, std::optional<Time>& lastDate) {
    std::array<std::string, 4> parts;
    if (RE2::PartialMatch(line.text, dated, parts.data(), &parts[1], &parts[2], &parts[3])) {
        // Like the CSV's times, this one is by the node's own clock and has no zone.
        lastDate = parseTime(fmt::format("{} {}:{}:{}", parts[0], parts[1], parts[2], parts[3]),
                             file.options().timeContext());
        return true;
    }
    if (std::string host; RE2::PartialMatch(line.text, launched, &host)) {
        file.readings(thermalOutcome())
            .push_back({file.node(host), GpuId::none, std::nullopt, lastDate, file.at(line.number)});
        return true;
    }
    return contains(line.text, "Log directory: ");
}

void parse(Parse& file) {
    auto& readings = file.readings(thermalOutcome());
    std::optional<Time> lastDate;
    std::map<NodeId, LineNumber> running;
    const auto record = [&](const std::string& host, const Line& line, double failed, GpuId gpu) {
        const auto node = file.node(host);
        running.erase(node);
        readings.push_back({node, gpu, failed, std::nullopt, file.at(line.number)});
    };
    std::string host;
    int gpu = 0;
    while (const auto line = file.lines().next()) {
        // Nodes write at once, so one line may hold the words of two.
        bool understood = readLaunch(file, *line, lastDate) || RE2::PartialMatch(line->text, gpuPassed);
        const auto forEachMatch = [&](const RE2& pattern, auto use, auto*... captures) {
            for (re2::StringPiece rest(line->text); RE2::FindAndConsume(&rest, pattern, captures...);) {
                use();
                understood = true;
            }
        };
        forEachMatch(started, [&] { running[file.node(host)] = line->number; }, &host);
        forEachMatch(passed, [&] { record(host, *line, 0, GpuId::none); }, &host);
        forEachMatch(gpuFailed, [&] { record(host, *line, 1, file.gpu({gpu})); }, &gpu, &host);
        forEachMatch(nodeFailed, [&] { record(host, *line, 1, GpuId::none); }, &host);
        if (const auto text = lower(line->text);
            !understood && (contains(text, "fail") || contains(text, "error"))) {
            file.skip(line->number, "not a result of the test: " + shortened(line->text, 80));
        }
    }
    for (const auto& [node, line] : running) {
        readings.push_back({node, GpuId::none, std::nullopt, std::nullopt, file.at(line)});
        file.warn(line, "the test on {} starts here and gives no result", file.records.hosts[indexOf(node)]);
    }
}

} // namespace
} // namespace thermal

const Format thermalFormat{"thermal", "thermal test output", thermal::detect, thermal::parse};

} // namespace faultline::ingest
