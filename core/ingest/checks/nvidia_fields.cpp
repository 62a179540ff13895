#include "core/ingest/checks/nvidia_fields.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace faultline::ingest {
namespace nvidia_fields {
namespace {

using enum CheckResult::Outcome;

/// A value that shows trouble when it appears at a path.
struct Rule {
    RE2 path;
    RE2 value;
    std::string_view illness;
    /// Empty for the illness's default fault.
    std::string_view fault;
    /// A format string, in which {0} is the key and {1} the value.
    const char* says;
    CheckResult::Outcome outcome = failed;
};

/// If a GPU fails several rules of one illness, the first of them gives the fault.
const auto& rules() {
    constexpr const char* some = R"([1-9]\d*)";
    constexpr const char* unreadable = "Unknown Error|ERR!";
    static const std::array all = {
        Rule{".*", "GPU is lost", "gpu_fault", "gpu_lost", "the GPU is lost"},
        Rule{"GPU Recovery Action", "(?i).*reboot.*", "gpu_fault", "gpu_needs_reboot",
             "it asks for recovery: {1}"},
        Rule{".*", "GPU requires reset", "gpu_fault", "gpu_needs_reset", "it requires a reset"},
        Rule{"GPU Recovery Action", "(?i).*(reset|drain|imex).*", "gpu_fault", "gpu_needs_reset",
             "it asks for recovery: {1}"},
        Rule{"GPU Reset Status/.*", "Yes", "gpu_fault", "gpu_needs_reset", "{0}"},
        Rule{"Product Name|Temperature/GPU Current Temp|Performance State", unreadable, "gpu_fault",
             "gpu_fault_error", "{0} reads {1}"},
        Rule{"Fan Speed|(GPU )?Power Readings/(Average )?Power Draw", unreadable, "gpu_fault", "gpu_sensor",
             "{0} reads {1}"},
        Rule{"Inforom Version/.*", "(?i).*corrupt.*", "gpu_inforom", "", "{0} reads {1}"},

        Rule{"Remapped Rows/Remapping Failure Occurred", "Yes|1", "gpu_memory", "remap_failure",
             "a row could not be remapped"},
        Rule{"ECC Errors/.*(SRAM Threshold Exceeded|Unrepairable Memory)", "Yes", "gpu_memory",
             "memory_worn_out", "{0}"},
        Rule{"Remapped Rows/Pending", "Yes|1", "gpu_memory", "remap_pending", "a remap is pending"},
        Rule{"Retired Pages/Pending.*", "Yes", "gpu_memory", "remap_pending", "a page waits to be retired"},
        Rule{"ECC Errors/.*Channel Repair Pending", "Yes", "gpu_memory", "repair_pending",
             "the repair of a memory channel is pending"},
        Rule{"ECC Errors/.*TPC Repair Pending", "Yes", "gpu_memory", "repair_pending",
             "the repair of a TPC is pending"},
        Rule{"ECC Errors/Volatile/(.*Uncorrectable.*|Double Bit/Total)", some, "gpu_memory", "",
             "{1} uncorrectable ECC errors since the driver was loaded"},
        Rule{"Remapped Rows/Uncorrectable Error", some, "gpu_memory", "",
             "{1} rows were remapped for uncorrectable errors", noted},
        Rule{"Retired Pages/Double Bit ECC", some, "gpu_memory", "",
             "{1} pages were retired for double-bit errors", noted},

        Rule{"Clocks (Event|Throttle) Reasons/(.*/)?(HW .*Slowdown|SW Thermal Slowdown)", "Active",
             "gpu_slowdown", "", "{0} is active"},

        Rule{"Fabric/State", "In Progress|Not Started", "nvlink", "nvlink_fabric",
             "it has not joined the NVLink fabric: its state is {1}"},
        Rule{"Fabric/Status", ".*", "nvlink", "nvlink_fabric", "its fabric status is {1}"},
        Rule{"Fabric/ClusterUUID", "[0-]+", "nvlink", "nvlink_fabric", "its ClusterUUID is all zeros"},
        Rule{"Fabric/Health/Summary", "Unhealthy|Limited Capacity", "nvlink", "", "its fabric health is {1}"},
        Rule{"Fabric/Health/Bandwidth", "Degraded", "nvlink", "", "its NVLink bandwidth is degraded"},
        Rule{"Fabric/Health/Route Unhealthy", "True", "nvlink", "", "its NVLink route is unhealthy"},
        Rule{"Fabric/Health/Incorrect Configuration", ".*", "nvlink", "",
             "its fabric is configured wrongly: {1}"},
        Rule{"Fabric/Health/(Route Recovery in progress|Access Timeout Recovery)", "True", "nvlink",
             "nvlink_recovery", "{0} is true"}};
    return all;
}

/// Most fields hold one of these or a quantity, and need no look at the rules.
bool isHarmless(std::string_view value) {
    static constexpr auto plain = std::to_array<std::string_view>(
        {"", "N/A", "0", "No", "Not Active", "None", "False", "Disabled", "Enabled", "Success",
         "NVML_SUCCESS", "Not Supported", "Default", "Insufficient Permissions"});
    return std::ranges::count(plain, value) > 0 || (isDigit(value[0]) && contains(value, " ")) ||
           value.starts_with("Requested functionality");
}

std::optional<std::int64_t> lanesIn(std::string_view width) {
    return parseInteger(width.substr(0, width.find('x')));
}

} // namespace
} // namespace nvidia_fields

void NvidiaFields::read(std::string_view path, std::string_view value, LineNumber line) {
    if (value.starts_with('[') && value.ends_with(']')) {
        value = value.substr(1, value.size() - 2);
    }
    if (nvidia_fields::isHarmless(value)) {
        readMeasures(path, value);
        return;
    }
    // A lost GPU repeats this value in dozens of fields.
    const bool saysGone = value == "GPU is lost" || value == "GPU requires reset";
    if (saysGone && std::exchange(isGone_, true)) {
        return;
    }
    if (!saysGone && value != "Unknown Error" && value != "ERR!") {
        readIdentity(path, value);
        readMeasures(path, value);
    }
    const auto& rules = nvidia_fields::rules();
    for (std::size_t place = 0; place < rules.size() && (saysGone || counts(path)); ++place) {
        if (RE2::FullMatch(value, rules.at(place).value) && RE2::FullMatch(path, rules.at(place).path)) {
            applyRule(place, path, value, line);
            return;
        }
    }
}

void NvidiaFields::readIdentity(std::string_view path, std::string_view value) {
    if (path == "Product Name") {
        gpu_.model = value;
    } else if (path == "VBIOS Version") {
        gpu_.vbios = value;
    } else if (path == "Serial Number" && tellsGpusApart(value)) {
        gpu_.serial = value;
    } else if (path == "GPU UUID" && tellsGpusApart(value)) {
        gpu_.uuid = value;
    } else if (path.ends_with("Reasons/HW Slowdown")) {
        hasHwSlowdown_ = value == "Active";
    }
}

void NvidiaFields::readMeasures(std::string_view path, std::string_view value) {
    if (path == "Fabric/State") {
        fabricState_ = value;
    } else if (value == "Enabled" || value == "Disabled") {
        gpu_.eccMode = equalsIgnoringCase(path, "ECC Mode/Current") ? value : gpu_.eccMode;
        gpu_.migMode = path == "MIG Mode/Current" ? value : gpu_.migMode;
    }
    if (value.empty() || !isDigit(value[0])) {
        return;
    }
    if (path.ends_with("Link Width/Max")) {
        gpu_.mostLanes = nvidia_fields::lanesIn(value);
    } else if (path.ends_with("Link Width/Current")) {
        gpu_.lanes = nvidia_fields::lanesIn(value);
    } else if (path == "Power Readings/Power Limit" || path == "GPU Power Readings/Current Power Limit") {
        gpu_.powerLimit = powerLimitIn(value);
    } else if (path == "Clocks/SM") {
        clock_ = value;
    } else if (path == "Max Clocks/SM") {
        fullClock_ = value;
    } else if (path == "PCI/Replays Since Reset") {
        gpu_.replays = parseInteger(value);
    } else if (path == "Temperature/GPU Current Temp") {
        gpu_.readings.push_back(fmt::format("{} °C", words(value)[0]));
    } else if (path == "Power Readings/Power Draw" || path == "GPU Power Readings/Power Draw" ||
               path == "GPU Power Readings/Average Power Draw") {
        gpu_.readings.emplace_back(value);
    }
}

/// A status means nothing until the GPU has joined the fabric, and only an NVLink rack has a ClusterUUID.
bool NvidiaFields::counts(std::string_view path) const {
    if (path == "Fabric/Status") {
        return hasJoinedFabric();
    }
    return path != "Fabric/ClusterUUID" || hasRackFabric(gpu_.model);
}

void NvidiaFields::applyRule(std::size_t place, std::string_view path, std::string_view value,
                             LineNumber line) {
    const auto& rule = nvidia_fields::rules().at(place);
    auto& [result, rank] = byIllness_[rule.illness];
    if (result.illness.empty()) {
        result = {.check = std::string(path.substr(0, path.find('/'))),
                  .illness = std::string(rule.illness),
                  .evidence = {{}, line}};
        rank = nvidia_fields::rules().size();
    }
    result.outcome = std::max(result.outcome, rule.outcome);
    if (rule.outcome == CheckResult::Outcome::failed && place < rank) {
        rank = place;
        result.fault = rule.fault;
    }
    constexpr std::size_t longest = 400;
    const auto words = fmt::format(fmt::runtime(rule.says), path.substr(path.rfind('/') + 1), value);
    if (result.detail.size() < longest && !contains(result.detail, words)) {
        result.detail += (result.detail.empty() ? "" : "; ") + words;
    }
}

ListedGpu NvidiaFields::judged() const {
    auto gpu = gpu_;
    for (const auto& [illness, complaint] : byIllness_) {
        auto& result = gpu.results.emplace_back(complaint.result);
        if (illness == "gpu_slowdown" && !hasHwSlowdown_ && !clock_.empty() && clock_ == fullClock_) {
            result.outcome = CheckResult::Outcome::noted;
            result.detail += ", but it runs at its full clock of " + clock_;
        }
    }
    // These models are also sold without an NVLink rack, so only like nodes can show that this is a fault.
    if (hasRackFabric(gpu.model) && (fabricState_ == "N/A" || fabricState_ == "Not Supported")) {
        gpu.results.push_back({.check = std::string(noFabricCheck),
                               .illness = "nvlink",
                               .outcome = CheckResult::Outcome::noted,
                               .detail = "it is in no NVLink fabric"});
    }
    return gpu;
}

} // namespace faultline::ingest
