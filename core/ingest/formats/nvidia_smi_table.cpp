// The table of plain nvidia-smi: two or three rows for each GPU, then the processes, then its warnings.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/checks/gpu_listing.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace smi_table {
namespace {

using Rows = std::span<const Transcript::Row>;
using enum CheckResult::Outcome;

constexpr std::string_view title = "| NVIDIA-SMI ";
constexpr std::string_view inforomWarning = "WARNING: infoROM is corrupted at gpu ";
constexpr std::string_view unreadable = "ERR!";

/// The three cells of a row about a GPU; none for any other row.
std::vector<std::string_view> cellsOf(std::string_view row) {
    const auto pieces = split(trim(row), '|');
    return pieces.size() == 5 ? std::vector{trim(pieces[1]), trim(pieces[2]), trim(pieces[3])}
                              : std::vector<std::string_view>();
}

/// A GPU can work while its fan or power reads ERR!, but not while a `vital` field does.
void noteIfUnreadable(ListedGpu& gpu, std::string_view cell, std::string_view name, bool vital) {
    if (!contains(cell, unreadable)) {
        return;
    }
    if (!gpu.fails("gpu_fault")) {
        gpu.results.push_back(
            {.check = "table", .illness = "gpu_fault", .outcome = failed, .fault = "gpu_sensor"});
    }
    auto& result = *std::ranges::find(gpu.results, "gpu_fault", &CheckResult::illness);
    result.detail += fmt::format("{}{} reads {}", result.detail.empty() ? "" : "; ", name, unreadable);
    if (vital) {
        result.fault = "gpu_fault_error";
    }
}

std::optional<ListedGpu> gpuStartedBy(const Transcript::Row& row) {
    static const RE2 named(R"((\d{1,3}) +(.*?) +\S+)");
    static const RE2 placed(R"(([[:xdigit:]]{4,8}:[[:xdigit:]:.]+)(?: .*)?)");
    const auto cells = cellsOf(row.text);
    ListedGpu gpu{.line = row.number};
    std::int64_t index = 0;
    if (cells.empty() || !RE2::FullMatch(cells[0], named, &index, &gpu.model) ||
        !RE2::FullMatch(cells[1], placed, &gpu.bus)) {
        return std::nullopt;
    }
    gpu.index = index;
    noteIfUnreadable(gpu, gpu.model, "Name", true);
    noteIfUnreadable(gpu, cells[2], "Uncorr. ECC", true);
    if (gpu.model == unreadable) {
        gpu.model.clear();
    }
    if (const auto errors = parseInteger(cells[2].substr(0, cells[2].find('*'))).value_or(0); errors > 0) {
        gpu.results.push_back(
            {.check = "ECC Errors",
             .illness = "gpu_memory",
             .outcome = failed,
             .detail = fmt::format("{} uncorrectable ECC errors since the driver was loaded", errors)});
    }
    return gpu;
}

void readSecondRow(ListedGpu& gpu, std::string_view row) {
    static const RE2 sensors(R"((\S+) +(\S+) +(\S+) +(\S+) .*)");
    const auto cells = cellsOf(row);
    std::string fan;
    std::string temperature;
    std::string state;
    std::string power;
    if (cells.empty() || !RE2::FullMatch(cells[0], sensors, &fan, &temperature, &state, &power)) {
        return;
    }
    // "Pwr:Usage/Cap" ends the cell.
    gpu.powerLimit = powerLimitIn(cells[0].substr(cells[0].rfind('/') + 1));
    noteIfUnreadable(gpu, fan, "Fan", false);
    noteIfUnreadable(gpu, temperature, "Temp", true);
    noteIfUnreadable(gpu, state, "Perf", true);
    noteIfUnreadable(gpu, power, "Pwr:Usage", false);
    noteIfUnreadable(gpu, cells[1], "Memory-Usage", true);
    noteIfUnreadable(gpu, cells[2], "GPU-Util", false);
    for (const auto& [cell, unit] : {std::pair(std::string_view(temperature), "°C"), {power, "W"}}) {
        if (const auto number = cell.substr(0, cell.size() - 1); allDigits(number)) {
            gpu.readings.push_back(fmt::format("{} {}", number, unit));
        }
    }
}

/// The date stands above the table's first rule.
std::optional<Time> timeAbove(const Transcript& transcript, std::size_t titleRow) {
    static const RE2 date(R"(\w{3} \w{3} +\d+ \d\d:\d\d:\d\d \d{4})");
    const auto text = titleRow >= 2 ? trim(transcript.rows[titleRow - 2].text) : "";
    if (!RE2::FullMatch(text, date)) {
        return std::nullopt;
    }
    transcript.file->checkZoneOf(text);
    return parseTime(text, transcript.file->options().timeContext());
}

bool isRule(std::string_view row) {
    return trim(row).starts_with("+--") && trim(row).ends_with("-+");
}

/// `rows` go from a table's title up to the next one's.
void readTable(const Transcript& transcript, Rows rows, std::optional<Time> time) {
    static const RE2 driver(R"((?:Driver|KMD) Version: ([\d.]+))");
    GpuListing listing{nvidiaSmiTool, rows[0].number, time};
    RE2::PartialMatch(rows[0].text, driver, &listing.driver);
    bool isInsideGpu = true;
    bool hasProcesses = false;
    for (std::size_t at = 1; at < rows.size() && !hasProcesses; ++at) {
        if (auto gpu = gpuStartedBy(rows[at])) {
            readSecondRow(*gpu, at + 1 < rows.size() ? std::string_view(rows[at + 1].text) : "");
            listing.gpus.push_back(std::move(*gpu));
        }
        if (trim(rows[at].text).starts_with('|') || isRule(rows[at].text)) {
            isInsideGpu = !isRule(rows[at].text);
        }
        hasProcesses = contains(rows[at].text, "rocesses:");
    }
    const bool isCut = listing.gpus.empty() || (isInsideGpu && !hasProcesses);
    if (!isCut) {
        listing.countIfUnbroken();
    }
    listing.addTo(transcript);
    if (isCut) {
        listing.addCut(transcript, fmt::format("the table breaks off after the start of {}",
                                               counted(listing.gpus.size(), "GPU")));
    } else if (!hasProcesses) {
        transcript.file->warn(listing.line, "the table ends before its processes, so it may lack GPUs");
    } else if (listing.showsEveryGpu() && std::ranges::none_of(rows, [](const auto& row) {
                   return contains(row.text, inforomWarning);
               })) {
        listing.addPass(transcript, "infoROM", "gpu_inforom");
    }
}

bool detect(const Sample& sample) {
    return (contains(sample.text(), title) || contains(sample.text(), inforomWarning)) &&
           isMostlyListing(sample);
}

void read(const Transcript& transcript) {
    const Rows rows = transcript.rows;
    const auto isTitle = [](const Transcript::Row& row) { return trim(row.text).starts_with(title); };
    std::optional<Time> time;
    for (std::size_t at = 0; at < rows.size(); ++at) {
        if (const auto text = trim(rows[at].text); text.starts_with(inforomWarning)) {
            transcript.add(rows[at].number, {.time = time,
                                             .tool = std::string(nvidiaSmiTool),
                                             .check = "infoROM",
                                             .illness = "gpu_inforom",
                                             .outcome = failed,
                                             .part = Part::gpu(text.substr(inforomWarning.size())),
                                             .detail = "its infoROM is corrupted"});
        } else if (isTitle(rows[at])) {
            const auto rest = rows.subspan(at);
            time = timeAbove(transcript, at);
            readTable(transcript, {rest.begin(), std::find_if(rest.begin() + 1, rest.end(), isTitle)}, time);
        }
    }
}

} // namespace
} // namespace smi_table

const Format nvidiaSmiTableFormat =
    transcriptFormat("nvidia-smi", "nvidia-smi's table", smi_table::detect, smi_table::read);

} // namespace faultline::ingest
