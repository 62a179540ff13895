#include "core/ingest/checks/nvidia_samples.h"

#include "core/base/number.h"
#include "core/base/period.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/checks/nvidia_inventory.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace faultline::ingest {
namespace {

/// The CSV columns that are checked, each with its path in nvidia-smi -q, in the order of that listing.
constexpr auto checkedColumns = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"name", "Product Name"},
     {"serial", "Serial Number"},
     {"inforom.checksum_validation", "Inforom Version/Checksum"},
     {"gpu_recovery_action", "GPU Recovery Action"},
     {"reset_status.reset_required", "GPU Reset Status/Reset Required"},
     {"pcie.link.width.max", "Link Width/Max"},
     {"pcie.link.width.current", "Link Width/Current"},
     {"pstate", "Performance State"},
     {"ecc.errors.uncorrected.volatile.total", "ECC Errors/Volatile/Uncorrectable"},
     {"ecc.errors.uncorrected.aggregate.sram.thresholdExceeded", "ECC Errors/SRAM Threshold Exceeded"},
     {"retired_pages.pending", "Retired Pages/Pending"},
     {"remapped_rows.pending", "Remapped Rows/Pending"},
     {"remapped_rows.failure", "Remapped Rows/Remapping Failure Occurred"},
     {"temperature.gpu", "Temperature/GPU Current Temp"},
     {"fabric.state", "Fabric/State"},
     {"fabric.status", "Fabric/Status"},
     {"fabric.clusterUuid", "Fabric/ClusterUUID"},
     {"fabric.health.summary", "Fabric/Health/Summary"},
     {"fabric.health.bandwidth", "Fabric/Health/Bandwidth"},
     {"fabric.health.route_unhealthy", "Fabric/Health/Route Unhealthy"},
     {"fabric.health.incorrect_configuration", "Fabric/Health/Incorrect Configuration"}});

} // namespace

std::span<const ClockReason> clockReasons() {
    static constexpr std::array<ClockReason, 5> reasons = {
        {{"clocks_event_reasons.sw_power_cap", 0x4},
         {"clocks_event_reasons.hw_thermal_slowdown", 0x40, "HW Thermal Slowdown"},
         {"clocks_event_reasons.hw_power_brake_slowdown", 0x80, "HW Power Brake Slowdown"},
         {"clocks_event_reasons.hw_slowdown", 0x8, "HW Slowdown", true},
         {"clocks_event_reasons.sw_thermal_slowdown", 0x20, "SW Thermal Slowdown", true}}};
    return reasons;
}

NvidiaSamples::NvidiaSamples(Parse& file, std::vector<std::string> header, SensorColumns columns)
    : file_(&file), header_(std::move(header)), columns_(std::move(columns)),
      loadColumn_(columnOf("utilization.gpu [%]")) {
    reasonColumns_ = mapped(clockReasons(), [&](const auto& reason) { return columnOf(reason.field); });
    if (columnOf("clocks_event_reasons.active") == header_.size()) {
        return;
    }
    // The thermal script adds "host,workload,seconds," to each line only when the run ends.
    static const RE2 ownName(R"(thermal_results\.(.+)\.\d{4}\.(\d{1,6})\.\d{4}-\d\d-\d\d\..*)");
    static const RE2 prefix(R"(^[^,]+,\d{4},(\d{1,6}),)");
    if (!RE2::PartialMatch(join(header_, ","), prefix, &testSeconds_)) {
        RE2::FullMatch(file.source().name(), ownName, &hostInName_, &testSeconds_);
    }
}

std::size_t NvidiaSamples::columnOf(std::string_view field) const {
    return static_cast<std::size_t>(std::ranges::find(header_, field) - header_.begin());
}

std::optional<Time> NvidiaSamples::timeOf(std::string_view stamp) const {
    const auto time = stamp.empty() ? std::nullopt : parseTime(stamp, file_->options().timeContext());
    return time ? time : file_->source().date;
}

void NvidiaSamples::add(const TableReader::Row& row) {
    endsInsideRow_ = row.cells.size() != header_.size() || !row.ended;
    if (row.cells.size() != header_.size()) {
        return;
    }
    auto& course = byHost_[columns_.node.of(row)][columns_.gpu.of(row)];
    if (course.samples++ == 0) {
        course.firstStamp = columns_.time.of(row);
    }
    course.last = row;
    for (std::size_t reason = 0; reason < reasonColumns_.size(); ++reason) {
        if (!clockReasons()[reason].slowdown.empty() && row.cell(reasonColumns_[reason]) == "Active") {
            auto& slowdown = course.slowdowns.try_emplace(reason, Slowdown{0, row.line}).first->second;
            ++slowdown.samples;
            slowdown.lastLine = row.line;
            slowdown.lastStamp = columns_.time.of(row);
        }
    }
    constexpr int leastPercent = 50;
    const auto load = row.cell(loadColumn_);
    if (loadColumn_ == header_.size() || parseInteger(load.substr(0, load.find(' '))) >= leastPercent) {
        ++course.loadedSamples;
    }
}

std::optional<CheckResult> NvidiaSamples::slowdownOf(const Course& course) const {
    for (const auto& [place, slowdown] : course.slowdowns) {
        const auto& reason = clockReasons()[place];
        const bool lasts = slowdown.samples == course.samples ||
                           (slowdown.samples > 1 && slowdown.samples * 100 >= course.samples);
        if (lasts || !reason.mayBlip) {
            return CheckResult{.time = timeOf(slowdown.lastStamp),
                               .check = "Clocks Event Reasons",
                               .illness = "gpu_slowdown",
                               .outcome = CheckResult::Outcome::failed,
                               .fault = slowdown.lastLine == course.last.line ? "" : "gpu_was_slowed",
                               .detail = fmt::format("{} is active in {} of {}", reason.slowdown,
                                                     slowdown.samples, counted(course.samples, "sample")),
                               .evidence = {{}, slowdown.firstLine}};
        }
    }
    return std::nullopt;
}

ListedGpu NvidiaSamples::judgeLastRow(const std::string& label, const Course& course) const {
    const auto index = allDigits(label) && label.size() <= 3 ? parseInteger(label) : std::nullopt;
    NvidiaFields fields({.line = course.last.line, .index = index, .bus = index ? "" : label});
    for (const auto& [field, path] : checkedColumns) {
        fields.read(path, course.last.cell(columnOf(field)), course.last.line);
    }
    auto gpu = fields.judged();
    if (auto width = gpu.width()) {
        width->evidence.line = course.last.line;
        gpu.results.push_back(std::move(*width));
    }
    for (auto& result : gpu.results) {
        result.time = timeOf(columns_.time.of(course.last));
    }
    if (auto slowdown = slowdownOf(course)) {
        gpu.results.push_back(std::move(*slowdown));
    }
    return gpu;
}

void NvidiaSamples::addResult(const std::string& host, const ListedGpu& gpu, CheckResult result) const {
    result.node = host.empty() ? noNode : file_->node(host);
    result.tool = nvidiaSmiTool;
    result.part = gpu.part();
    result.serial = gpu.serial;
    result.evidence = file_->at(result.evidence.line);
    file_->records.checks.push_back(std::move(result));
}

std::string NvidiaSamples::whyUnfinished(const Course& course, std::size_t mostSamples) const {
    const auto start = timeOf(course.firstStamp);
    const auto end = timeOf(columns_.time.of(course.last));
    const double seconds = start && end ? secondsOf(*end - *start) : 0;
    // Half of the test is enough to warm a GPU up, but a file that is cut short may have lost its worst rows.
    if (seconds < testSeconds_ * (endsInsideRow_ ? 0.9 : 0.5)) {
        return fmt::format("was sampled for only {:.0f} of {} seconds", seconds, testSeconds_);
    }
    if (course.samples + 1 < mostSamples * 9 / 10) {
        return fmt::format("has only {} of its neighbours' {} samples", course.samples, mostSamples);
    }
    if (course.loadedSamples == 0) {
        return "was never under load";
    }
    return course.loadedSamples * 2 >= course.samples
               ? ""
               : fmt::format("was under load in only {} of {} samples", course.loadedSamples, course.samples);
}

void NvidiaSamples::addThermalResult(const std::string& host, const Courses& gpus) const {
    Reading ofNode{.node = file_->node(host), .value = 0};
    std::vector<Reading> failures;
    std::string unfinished;
    const auto mostSamples = maxOf(gpus, [](const auto& entry) { return entry.second.samples; });
    for (const auto& [label, course] : gpus) {
        const auto gpu = judgeLastRow(label, course);
        ofNode.time = std::max(ofNode.time, timeOf(columns_.time.of(course.last)));
        ofNode.evidence = file_->at(course.last.line);
        for (auto result : gpu.results) {
            const auto index = gpu.index ? std::optional(static_cast<int>(*gpu.index)) : std::nullopt;
            if (result.illness == "gpu_slowdown") {
                failures.push_back({ofNode.node,
                                    file_->gpu({.index = index, .bus = gpu.bus, .serial = gpu.serial}), 1,
                                    std::nullopt, file_->at(result.evidence.line)});
                // The failed test is the fault, and this result only explains it.
                result.outcome = CheckResult::Outcome::noted;
            }
            addResult(host, gpu, std::move(result));
        }
        if (const auto why =
                gpu.fails("gpu_fault") ? "stopped answering" : whyUnfinished(course, mostSamples);
            !why.empty()) {
            unfinished = fmt::format("{} {}", gpu.part().label(), why);
        }
    }
    if (failures.empty() && !unfinished.empty()) {
        ofNode.value.reset();
        file_->warn(ofNode.evidence.line, "the thermal test on {} gives no result: {}", host, unfinished);
    }
    for (auto reading : failures.empty() ? std::vector{ofNode} : failures) {
        reading.time = ofNode.time;
        file_->readings(thermalOutcome()).push_back(reading);
    }
}

void NvidiaSamples::finish() const {
    const NvidiaInventory inventory(header_);
    for (const auto& [named, gpus] : byHost_) {
        const auto host = named.empty() ? hostInName_ : named;
        for (const auto& [label, course] : gpus) {
            if (inventory.identifiesOrSetsUp() && course.last.ended) {
                inventory.add(*file_, host.empty() ? noNode : file_->node(host), course.last.cells,
                              course.last.line, timeOf(columns_.time.of(course.last)));
            }
        }
        if (testSeconds_ > 0 && !host.empty()) {
            addThermalResult(host, gpus);
            continue;
        }
        for (const auto& [label, course] : gpus) {
            const auto gpu = judgeLastRow(label, course);
            std::ranges::for_each(gpu.results,
                                  [&](const CheckResult& result) { addResult(host, gpu, result); });
        }
    }
}

Metric thermalOutcome() {
    return {.name = std::string(thermalTest),
            .kind = Metric::Kind::outcome,
            .direction = Direction::lowerIsBetter};
}

} // namespace faultline::ingest
