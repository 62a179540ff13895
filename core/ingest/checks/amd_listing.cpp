#include "core/ingest/checks/amd_listing.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <set>

namespace faultline::ingest {
namespace amd_listing {
namespace {

struct Counter {
    std::optional<std::int64_t> AmdGpu::* count;
    std::string_view check;
    std::string_view illness;
    std::string_view fault;
    /// A format string, in which {} is the count.
    const char* says;
};

constexpr std::array<Counter, 4> counters = {
    {{&AmdGpu::uncorrectable, "ECC", "gpu_memory", "",
      "{} uncorrectable ECC errors since the driver was loaded"},
     {&AmdGpu::unreservablePages, "unreservable pages", "gpu_memory", "page_unreservable",
      "{} bad pages could not be set aside"},
     {&AmdGpu::pendingPages, "pending pages", "gpu_memory", "remap_pending",
      "{} bad pages wait to be retired"},
     {&AmdGpu::xgmiErrors, "XGMI", "gpu_fault", "xgmi_errors", "its XGMI links have had errors"}}};

ListedGpu judged(const AmdGpu& amd) {
    ListedGpu gpu = static_cast<const ListedGpu&>(amd);
    for (const auto& counter : counters) {
        if (const auto count = (amd.*counter.count).value_or(0); count > 0) {
            gpu.results.push_back({.check = std::string(counter.check),
                                   .illness = std::string(counter.illness),
                                   .outcome = CheckResult::Outcome::failed,
                                   .fault = std::string(counter.fault),
                                   .detail = fmt::format(fmt::runtime(counter.says), count)});
        }
    }
    if (const auto pages = amd.retiredPages.value_or(0); pages > 0) {
        gpu.readings.push_back(counted(static_cast<std::size_t>(pages), "retired page"));
    }
    return gpu;
}

/// The partitions of a GPU are listed as GPUs, at the functions of its PCI address.
std::vector<const AmdGpu*> wholeGpusOf(const AmdListing& listing) {
    std::vector<const AmdGpu*> whole;
    std::set<std::string> devices;
    for (const auto& [index, gpu] : listing.gpus) {
        if (!gpu.isPartition &&
            (gpu.bus.empty() || devices.insert(gpu.bus.substr(0, gpu.bus.find('.'))).second)) {
            whole.push_back(&gpu);
        }
    }
    return whole;
}

void addPasses(const Transcript& transcript, const GpuListing& listing, std::span<const AmdGpu* const> gpus) {
    const auto noneHas = [&](std::optional<std::int64_t> AmdGpu::* count) {
        return std::ranges::all_of(gpus, [&](const AmdGpu* gpu) { return gpu->*count == 0; });
    };
    const bool allPass =
        std::ranges::all_of(listing.gpus, [](const auto& gpu) { return gpu.results.empty(); });
    for (const auto& counter : counters) {
        if (noneHas(counter.count)) {
            listing.addPass(transcript, counter.check, counter.illness);
        }
    }
    if (allPass && noneHas(&AmdGpu::uncorrectable) && noneHas(&AmdGpu::pendingPages)) {
        listing.addPass(transcript, allChecks, "");
    }
}

} // namespace
} // namespace amd_listing

void AmdGpu::setModel(std::string_view name) {
    static const RE2 instinct(R"(\b(MI\d{2,3}[AX]?)\b)");
    if (std::string number; RE2::PartialMatch(name, instinct, &number)) {
        model = "AMD Instinct " + number;
    } else if (model.empty() && !name.empty() && name != "N/A" && !name.starts_with("0x")) {
        model = (isAmdGpu(name) ? "" : "AMD ") + std::string(name);
    }
}

void AmdGpu::countPage(std::string_view status) {
    for (const auto& [word, count] : {std::pair("reserved", &retiredPages),
                                      {"pending", &pendingPages},
                                      {"unreservable", &unreservablePages}}) {
        *count = count->value_or(0) + (equalsIgnoringCase(status, word) ? 1 : 0);
    }
}

AmdGpu& AmdListing::gpu(std::int64_t index, LineNumber at) {
    const auto [entry, added] = gpus.try_emplace(index);
    if (added) {
        entry->second.line = at;
        entry->second.index = index;
    }
    return entry->second;
}

void AmdListing::addTo(const Transcript& transcript) const {
    GpuListing listing{.tool = tool, .line = line, .driver = driver};
    const auto whole = amd_listing::wholeGpusOf(*this);
    listing.gpus = mapped(whole, [](const AmdGpu* each) { return amd_listing::judged(*each); });
    if (cut.empty() && !gpus.empty() && gpus.begin()->first == 0 &&
        gpus.rbegin()->first == std::ssize(gpus) - 1) {
        listing.count = std::ssize(whole);
    }
    listing.addTo(transcript);
    if (!cut.empty()) {
        listing.addCut(transcript, cut);
    } else if (listing.showsEveryGpu()) {
        amd_listing::addPasses(transcript, listing, whole);
    }
}

void addMissingAmdDriver(const Transcript& transcript, std::string_view tool, const Transcript::Row& row) {
    transcript.add(row.number, {.tool = std::string(tool),
                                .check = "driver",
                                .illness = "gpu_driver",
                                .outcome = CheckResult::Outcome::failed,
                                .fault = "gpu_driver_error",
                                .detail = shortened(trim(row.text), 200)});
}

JsonRows jsonAt(std::span<const Transcript::Row> rows) {
    JsonRows json;
    std::size_t taken = 0;
    for (std::int64_t depth = 0; taken < rows.size() && (taken == 0 || depth > 0); ++taken) {
        forEachOutsideStrings(rows[taken].text, [&](std::size_t at) {
            depth += depthChange(rows[taken].text[at]);
            return true;
        });
        json.text.append(rows[taken].text).push_back('\n');
    }
    json.rows = rows.first(taken);
    try {
        json.document = readJsonDocument(json.text);
    } catch (const Error&) {
        json.document.whole = false;
    }
    return json;
}

bool startsJsonWith(std::span<const Transcript::Row> rows, std::string_view key) {
    if (!rows[0].text.starts_with('{') && !rows[0].text.starts_with('[')) {
        return false;
    }
    constexpr std::size_t firstRows = 4;
    constexpr std::size_t firstBytes = 40;
    std::string start;
    for (const auto& row : firstOf(rows, firstRows)) {
        start += trim(row.text).substr(0, firstBytes);
    }
    const auto first = start.find_first_not_of("{[ ");
    return first != std::string::npos && std::string_view(start).substr(first).starts_with(key);
}

} // namespace faultline::ingest
