#include "core/ingest/checks/gpu_listing.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/formats/registry.h"

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace gpu_listing {
namespace {

std::string distinct(const std::vector<ListedGpu>& gpus, std::string ListedGpu::* field) {
    std::set<std::string> values;
    std::ranges::for_each(gpus, [&](const ListedGpu& gpu) { values.insert(gpu.*field); });
    values.erase("");
    return join(std::vector(values.begin(), values.end()), " and ");
}

CheckResult inventoryOf(const GpuListing& listing) {
    const auto count = listing.count.value_or(std::ssize(listing.gpus));
    CheckResult inventory{.check = std::string(gpuInventory),
                          .illness = "gpu_driver",
                          .detail = counted(static_cast<std::size_t>(count), "GPU") +
                                    (listing.count ? "" : " shown")};
    for (const auto& [label, text] : {std::pair("", distinct(listing.gpus, &ListedGpu::model)),
                                      {"driver ", listing.driver},
                                      {"VBIOS ", distinct(listing.gpus, &ListedGpu::vbios)},
                                      {"", listing.remark}}) {
        inventory.detail += text.empty() ? "" : fmt::format(", {}{}", label, text);
    }
    for (const auto& gpu : listing.gpus) {
        // A name that the table cut short would put the node in a different group of like nodes.
        if (!gpu.model.empty() && !gpu.model.ends_with("...")) {
            inventory.model = gpu.model;
        }
    }
    if (listing.count) {
        inventory.value = static_cast<double>(count);
    }
    return inventory;
}

bool isIdentified(const ListedGpu& gpu) {
    return !gpu.bus.empty() && (!gpu.serial.empty() || !gpu.uuid.empty());
}

std::vector<CheckResult> resultsOf(const ListedGpu& gpu, std::optional<int> index) {
    auto results = gpu.results;
    if (isIdentified(gpu)) {
        results.push_back({.check = std::string(gpuIdentity), .detail = gpu.uuid, .value = index});
    }
    auto readings = gpu.readings;
    if (gpu.replays > 0) {
        readings.push_back(counted(static_cast<std::size_t>(gpu.replays.value_or(0)), "PCIe replay"));
    }
    if (!readings.empty()) {
        results.push_back({.check = "readings", .illness = "gpu_driver", .detail = join(readings, ", ")});
    }
    if (const auto width = gpu.width()) {
        results.push_back(*width);
    }
    return results;
}

} // namespace
} // namespace gpu_listing

Part ListedGpu::part() const {
    return Part::gpu(bus.empty() && index ? std::to_string(*index) : bus);
}

std::optional<CheckResult> ListedGpu::width() const {
    if (!lanes || !mostLanes || *lanes <= 0) {
        return std::nullopt;
    }
    // Many slots are narrower than their cards, so only peers can show that a link has lost lanes.
    return CheckResult{.check = std::string(pcieWidthCheck),
                       .illness = "pcie",
                       .outcome =
                           *lanes < *mostLanes ? CheckResult::Outcome::noted : CheckResult::Outcome::passed,
                       .model = model,
                       .detail = fmt::format("its PCIe link is x{} of x{}", *lanes, *mostLanes),
                       .value = static_cast<double>(*lanes)};
}

bool ListedGpu::fails(std::string_view illness) const {
    return std::ranges::any_of(results, [&](const CheckResult& result) {
        return result.illness == illness && result.outcome == CheckResult::Outcome::failed;
    });
}

void GpuListing::countIfUnbroken() {
    std::int64_t next = 0;
    if (!gpus.empty() &&
        std::ranges::all_of(gpus, [&](const ListedGpu& gpu) { return gpu.index == next++; })) {
        count = next;
    }
}

void GpuListing::addTo(const Transcript& transcript) const {
    const auto add = [&](LineNumber at, CheckResult result) {
        result.time = time;
        result.tool = tool;
        transcript.add(at, std::move(result));
    };
    for (const auto& gpu : gpus) {
        const auto index = showsEveryGpu() ? std::optional<int>(gpu.index) : std::nullopt;
        auto described = gpu;
        described.index = gpu.bus.empty() || index ? gpu.index : std::nullopt;
        describeGpu(*transcript.file, transcript.node, described, driver,
                    time ? time : transcript.file->source().date);
        for (auto& result : gpu_listing::resultsOf(gpu, index)) {
            result.part = gpu.part();
            result.serial = gpu.serial;
            const auto at = result.evidence.line != 0 ? result.evidence.line : gpu.line;
            add(at, std::move(result));
        }
    }
    if (count || !gpus.empty()) {
        add(line, gpu_listing::inventoryOf(*this));
    }
}

void GpuListing::addPass(const Transcript& transcript, std::string_view check,
                         std::string_view illness) const {
    transcript.add(line, {.time = time,
                          .tool = std::string(tool),
                          .check = std::string(check),
                          .illness = std::string(illness)});
}

void GpuListing::addCut(const Transcript& transcript, const std::string& where) const {
    transcript.file->skip(line, "the listing is incomplete: " + where);
    transcript.add(line, {.time = time,
                          .tool = std::string(tool),
                          .check = "listing",
                          .illness = "gpu_fault",
                          .outcome = CheckResult::Outcome::incomplete,
                          .detail = where});
}

void describeGpu(Parse& file, NodeId node, const ListedGpu& gpu, std::string_view driver,
                 std::optional<Time> seen) {
    const auto index = gpu.index ? std::to_string(*gpu.index) : "";
    file.describe({Subject::Kind::gpu, node, file.text(gpu.bus.empty() ? index : gpu.bus)},
                  {{Attribute::index, index},
                   {Attribute::serial, gpu.serial},
                   {Attribute::uuid, gpu.uuid},
                   {Attribute::model, gpu.model.ends_with("...") ? std::string_view() : gpu.model},
                   {Attribute::driver, driver},
                   {Attribute::vbios, gpu.vbios},
                   {Attribute::powerLimit, gpu.powerLimit},
                   {Attribute::eccMode, gpu.eccMode},
                   {Attribute::migMode, gpu.migMode}},
                  seen, file.at(gpu.line));
}

std::string powerLimitIn(std::string_view text) {
    const auto watts = parseNumber(trim(text.substr(0, text.find('W'))));
    return watts > 0 ? fmt::format("{:.0f} W", *watts) : "";
}

bool tellsGpusApart(std::string_view id) {
    for (const std::string_view prefix : {"GPU-", "0x"}) {
        id.remove_prefix(id.starts_with(prefix) ? prefix.size() : 0);
    }
    return !contains(id, " ") && std::ranges::any_of(id, isDigit) &&
           id.find_first_not_of("0-") != std::string_view::npos;
}

bool isMostlyListing(const Sample& sample) {
    const auto own = std::ranges::count_if(sample.lines(), [](const std::string& line) {
        const auto text = trim(line);
        return text.empty() || text.ends_with('|') || text.ends_with('+') || text.ends_with('=') ||
               contains(text, "GPU");
    });
    return own * 5 >= std::ssize(sample.lines()) * 4 || !textLogFormat.detect(sample);
}

} // namespace faultline::ingest
