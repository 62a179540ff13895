// rocm-smi: its tables, its "GPU[0] : key: value" lines, and the same keys in --json.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/checks/amd_listing.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace rocm_smi {
namespace {

using Rows = std::span<const Transcript::Row>;

constexpr std::string_view banner = "ROCm System Management Interface";
constexpr std::string_view footer = "End of ROCm SMI Log";
constexpr std::string_view noDriver = "Driver not initialized (amdgpu not found";

void readField(AmdGpu& gpu, std::string_view printed, std::string_view value) {
    static const RE2 temperature(R"(temperature \(sensor (edge|junction|memory)\) \(c\))");
    // The letter case differs between versions.
    const auto key = lower(printed);
    if (std::string sensor; parseNumber(value) && RE2::FullMatch(key, temperature, &sensor)) {
        gpu.readings.push_back(fmt::format("{} {} °C", sensor, value));
    } else if (parseNumber(value) && key.ends_with("graphics package power (w)") && !key.starts_with("max")) {
        gpu.readings.push_back(fmt::format("{} W", value));
    } else if (key == "card series" || key == "device name") {
        gpu.setModel(value);
    } else if (key == "vbios version" && value != "N/A") {
        gpu.vbios = value;
    } else if (key == "pci bus" && value != "N/A") {
        gpu.bus = value;
    } else if (key == "serial number" && tellsGpusApart(value)) {
        gpu.serial = value;
    } else if (key == "unique id" && tellsGpusApart(value)) {
        gpu.uuid = value;
    } else if (key == "pcie replay count") {
        gpu.replays = parseInteger(value);
    } else if (key == "xgmi error count") {
        gpu.xgmiErrors = parseInteger(value.substr(0, value.find(' ')));
    }
}

/// One run without --json, from its banner on.
class Text {
public:
    explicit Text(LineNumber line) : listing_{rocmSmiTool, line} {}

    void read(const Transcript::Row& row) {
        static const RE2 ofGpu(R"(GPU\[(\d{1,3})\]\s*:\s*(.*))");
        const auto text = trim(row.text);
        std::string rest;
        if (std::int64_t index = 0; RE2::FullMatch(text, ofGpu, &index, &rest)) {
            gpu_ = &listing_.gpu(index, row.number);
            if (const auto colon = rest.find(": "); colon != std::string::npos) {
                readField(*gpu_, rest.substr(0, colon), trim(std::string_view(rest).substr(colon + 1)));
            }
        } else if (text.starts_with("Driver version: ")) {
            listing_.driver = words(text).back();
        } else if (text.starts_with('=')) {
            gpu_ = nullptr;
            isInTable_ = isInTable_ && text.find_first_not_of('=') == std::string_view::npos;
        } else if ((text.starts_with("GPU ") || text.starts_with("Device ")) &&
                   (contains(text, " SCLK") || contains(text, " VBIOS"))) {
            isInTable_ = true;
        } else if (isInTable_) {
            readConciseRow(text, row.number);
        } else if (gpu_ != nullptr) {
            readRowOfGpu(text);
        }
    }

    void finish(const Transcript& transcript, bool hasFooter) {
        listing_.cut = hasFooter ? "" : fmt::format("it ends before its closing line, {}", footer);
        // A virtual machine may be unable to read any GPU's sensors, so only a difference counts.
        if (std::ranges::any_of(listing_.gpus,
                                [](const auto& gpu) { return !gpu.second.readings.empty(); })) {
            for (const auto index : silent_) {
                listing_.gpus.at(index).results.push_back(
                    {.check = std::string(allChecks),
                     .illness = "gpu_fault",
                     .outcome = CheckResult::Outcome::failed,
                     .fault = "gpu_sensor",
                     .detail = "it gives no readings, where its neighbours do"});
            }
        }
        listing_.addTo(transcript);
    }

private:
    /// The columns differ between versions, so cells are recognised by their form.
    void readConciseRow(std::string_view text, LineNumber line) {
        static const RE2 numbered(R"(^(\d{1,3}) )");
        static const RE2 sensors(R"( ([\d.]+)(?:°C|c) +(?:([\d.]+)W )?)");
        static const RE2 unreadable(R"(N/A, N/A(?:, 0)? .* unknown )");
        static const RE2 partition(R"(NPS\d, \w+, [1-9])");
        static const RE2 hardware(R"((\S+) +([[:xdigit:]]{4}:[[:xdigit:]]{2}:[[:xdigit:]]{2}\.\d))");
        std::int64_t index = 0;
        if (!RE2::PartialMatch(text, numbered, &index)) {
            return;
        }
        auto& gpu = listing_.gpu(index, line);
        gpu.isPartition = RE2::PartialMatch(text, partition);
        std::string first;
        std::string second;
        if (RE2::PartialMatch(text, hardware, &first, &second)) {
            readField(gpu, "VBIOS version", first);
            readField(gpu, "PCI Bus", second);
        } else if (RE2::PartialMatch(text, sensors, &first, &second)) {
            gpu.readings.push_back(first + " °C" + (second.empty() ? "" : ", " + second + " W"));
        } else if (RE2::PartialMatch(text, unreadable)) {
            silent_.push_back(index);
        }
    }

    /// A row of --showrasinfo (a block and its error counts) or of --showpagesinfo (a page and its status).
    void readRowOfGpu(std::string_view text) {
        static const RE2 block(R"([A-Z][A-Z_0-9]* +[A-Z][A-Z ]* +\d+ +(\d{1,15}))");
        static const RE2 page(R"(0x[[:xdigit:]]+ +0x[[:xdigit:]]+ +(\w+))");
        if (std::uint32_t errors = 0; RE2::FullMatch(text, block, &errors)) {
            gpu_->uncorrectable = gpu_->uncorrectable.value_or(0) + errors;
        } else if (std::string status; RE2::FullMatch(text, page, &status)) {
            gpu_->countPage(status);
        }
    }

    AmdListing listing_;
    std::vector<std::int64_t> silent_;
    AmdGpu* gpu_ = nullptr;
    bool isInTable_ = false;
};

/// Reads one run's text, and returns how many rows it has.
std::size_t readText(const Transcript& transcript, Rows rows) {
    Text text(rows[0].number);
    std::size_t at = 1;
    for (; at < rows.size() && !contains(rows[at].text, footer) && !contains(rows[at].text, banner); ++at) {
        text.read(rows[at]);
    }
    text.finish(transcript, at < rows.size() && contains(rows[at].text, footer));
    return at;
}

std::size_t readJson(const Transcript& transcript, Rows rows) {
    const auto [text, own, document] = jsonAt(rows);
    AmdListing listing{rocmSmiTool, own[0].number, document.root["system"]["Driver version"].text()};
    for (const auto& [name, card] : document.root.fields()) {
        if (const auto index = name.starts_with("card") ? parseInteger(name.substr(4)) : std::nullopt) {
            auto& gpu = listing.gpu(*index, listing.line);
            for (const auto& [key, value] : card.fields()) {
                readField(gpu, key, trim(value.text()));
            }
        }
    }
    listing.cut = document.whole ? "" : "its JSON is cut or damaged";
    listing.addTo(transcript);
    return own.size();
}

bool detect(const Sample& sample) {
    static const RE2 card(R"(\{\s*(?:\S+: +)?"card\d+": *\{)");
    const auto text = sample.text();
    return (contains(text, "\"card") && RE2::PartialMatch(text, card)) ||
           (contains(text, banner) && contains(text, "====") && isMostlyListing(sample)) ||
           (text.size() < 4096 && contains(text, noDriver));
}

void read(const Transcript& transcript) {
    for (Rows rows = transcript.rows; !rows.empty();) {
        std::size_t taken = 1;
        if (rows[0].text.starts_with('=') && contains(rows[0].text, banner)) {
            taken = readText(transcript, rows);
        } else if (startsJsonWith(rows, "\"card")) {
            taken = readJson(transcript, rows);
        } else if (contains(rows[0].text, noDriver)) {
            addMissingAmdDriver(transcript, rocmSmiTool, rows[0]);
        }
        rows = rows.subspan(taken);
    }
}

} // namespace
} // namespace rocm_smi

const Format rocmSmiFormat =
    transcriptFormat("rocm-smi", "the output of rocm-smi", rocm_smi::detect, rocm_smi::read);

} // namespace faultline::ingest
