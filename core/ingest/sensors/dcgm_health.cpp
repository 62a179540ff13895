#include "core/ingest/sensors/dcgm_health.h"

#include "core/base/text.h"
#include "core/ingest/sensors/sensor_sink.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace dcgm_health {
namespace {

using enum CheckResult::Outcome;

// The sentinels of dcgm_structs.h. The three values after each also mean "no reading", and give the reason.
constexpr double int32Blank = 0x7ffffff0;
constexpr double fp64Blank = 0x1p47;
constexpr double int64Blank = 0x1p63;

enum class Kind : std::uint8_t {
    /// The code of the last error. It returns to 0 when DCGM restarts, which does not mean a repair.
    lastCode,
    /// A fault for as long as the value is bad.
    state,
    /// A fault each time that it grows.
    counter,
    /// Errors of the GPU's whole life, which have been dealt with.
    lifetime
};

struct Rule {
    /// After "DCGM_FI_DEV_" or "DCGM_": the names of DCGM 4.6, of earlier versions, and of the
    /// exporter's 1.x.
    RE2 names;
    Kind kind;
    std::string_view check;
    std::string_view illness;
    /// Both are format strings, in which {0} is the value.
    std::string_view fault;
    std::string_view says;
    bool (*isBad)(std::int64_t value) = [](std::int64_t value) { return value > 0; };
};

constexpr std::string_view healthWatch = "health watch";

const auto& rules() {
    using enum Kind;
    static const std::array all = {
        Rule{"XID_ERRORS?", lastCode, "last Xid", "gpu_fault", "xid-{0}", "Xid {0}"},
        Rule{"NVSWITCH_FATAL_ERRORS|SXID_FATAL_ERROR", lastCode, "last fatal SXid", "nvlink", "nvlink_error",
             "fatal SXid {0}"},
        Rule{"NVSWITCH_NON_FATAL_ERRORS|SXID_NON_FATAL_ERROR", lastCode, "last non-fatal SXid", "nvlink",
             "nvlink_warning", "non-fatal SXid {0}"},
        Rule{"ROW_REMAP_FAIL(?:URE|ED)", state, "row remap failure", "gpu_memory", "remap_failure",
             "a row could not be remapped"},
        Rule{"ROW_REMAP_PENDING", state, "row remap pending", "gpu_memory", "remap_pending",
             "a remap is pending"},
        Rule{"(?:PAGE_)?RETIRED_(?:PAGES_)?PENDING", state, "page retirement pending", "gpu_memory",
             "remap_pending", "a page waits to be retired"},
        Rule{"THRESHOLD_SRM|SRAM_EXCEEDED", state, "SRAM threshold", "gpu_memory", "memory_worn_out",
             "its SRAM errors are past their threshold"},
        Rule{"MEMORY_UNREPAIRABLE(?:_FLAG)?", state, "unrepairable memory", "gpu_memory", "memory_worn_out",
             "its memory cannot be repaired"},
        Rule{"(?:GET_)?GPU_RECOVERY_ACTION", state, "recovery action", "gpu_fault", "gpu_needs_reset",
             "it asks for recovery (NVML's action {0})"},
        Rule{"FABRIC_MANAGER_STATUS", state, "fabric status", "nvlink", "nvlink_fabric",
             "it failed to join the NVLink fabric", [](std::int64_t status) { return status == 4; }},
        // Slowdown by hardware (0x8), by heat (0x20 and 0x40) and by the power brake (0x80).
        Rule{"CLOCKS?_(?:EVENT|THROTTLE)_REASONS", state, "clock events", "gpu_slowdown", "",
             "heat or the hardware slows its clocks (reasons {0:#x})",
             [](std::int64_t mask) { return (mask & 0xE8) != 0; }},
        Rule{"EXP_GPU_HEALTH_STATUS", state, healthWatch, "gpu_fault", "", ""},
        Rule{"ECC_DBE_VOL(?:ATILE)?_\\w+", counter, "double-bit ECC errors", "gpu_memory", "",
             "{0} uncorrectable ECC errors since the driver was loaded"},
        Rule{"ECC_DBE_AGG(?:REGATE)?_\\w+", lifetime, "lifetime double-bit ECC errors", "gpu_memory", "",
             "{0} uncorrectable ECC errors in its life"},
        Rule{"UNCORRECTABLE_REMAPPED_ROWS|ROW_REMAP_UNCORRECTABLE_TOTAL", lifetime, "remapped rows",
             "gpu_memory", "", "{0} rows were remapped for uncorrectable errors"},
        Rule{"RETIRED_(?:PAGES_)?DBE|PAGE_RETIRED_DBE_TOTAL", lifetime, "retired pages", "gpu_memory", "",
             "{0} pages were retired for double-bit errors"}};
    return all;
}

bool isOfDcgm(std::string_view metric) {
    return equalsIgnoringCase(metric.substr(0, 5), "DCGM_");
}

const Rule* ruleFor(std::string_view metric) {
    if (!isOfDcgm(metric)) {
        return nullptr;
    }
    std::string name(metric.substr(equalsIgnoringCase(metric.substr(5, 7), "FI_DEV_") ? 12 : 5));
    std::ranges::transform(name, name.begin(), [](char c) {
        return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    });
    const auto* found =
        std::ranges::find_if(rules(), [&](const Rule& rule) { return RE2::FullMatch(name, rule.names); });
    return found == rules().end() ? nullptr : found;
}

/// The bad values at one time. There may be several, since a series whose labels have changed lingers.
struct Moment {
    Time time;
    std::set<std::int64_t> bad;

    std::int64_t worst() const { return bad.empty() ? 0 : *bad.rbegin(); }
};

std::vector<Moment> momentsOf(const Samples& samples, const Rule& rule) {
    std::vector<Moment> moments;
    for (std::size_t at = 0; at < samples.times.size(); ++at) {
        if (moments.empty() || moments.back().time != samples.times[at]) {
            moments.push_back({samples.times[at]});
        }
        // A query that averages gives fractions, which are no codes.
        const double value = samples.values[at];
        if (const auto whole = static_cast<std::int64_t>(std::clamp(value, 0.0, int32Blank));
            (static_cast<double>(whole) == value || rule.kind != Kind::lastCode) && rule.isBad(whole)) {
            moments.back().bad.insert(whole);
        }
    }
    return moments;
}

/// Turns the samples of one health metric into results of checks.
class Judge {
public:
    Judge(const Rule& rule, const Sensor& sensor, NodeId node, const Source& source,
          std::vector<CheckResult>& out)
        : rule_(&rule), sensor_(&sensor), node_(node), source_(&source), out_(&out),
          moments_(momentsOf(sensor.samples, rule)) {}

    void run() {
        switch (rule_->kind) {
        case Kind::lastCode: judgeCodes(); break;
        case Kind::state:
        case Kind::counter: judgeChanges(); break;
        case Kind::lifetime:
            if (const auto& last = moments_.back(); !last.bad.empty()) {
                addFinding(last.time, last.worst()).outcome = noted;
            }
            break;
        }
    }

private:
    void judgeCodes() {
        const auto before = out_->size();
        for (std::size_t at = 0; at < moments_.size(); ++at) {
            for (const auto code : moments_[at].bad) {
                if (at == 0 || !moments_[at - 1].bad.contains(code)) {
                    addFinding(moments_[at].time, code).detail +=
                        at == 0 ? ", which came at or before its first reading" : "";
                }
            }
        }
        if (out_->size() == before) {
            addPass(moments_.back().time, "");
        }
    }

    void judgeChanges() {
        std::int64_t before = 0;
        for (const auto& moment : moments_) {
            const auto now = moment.worst();
            const bool isLast = &moment == &moments_.back();
            // A state that lasts to the end is reported again, or a test passed meanwhile would close it.
            const bool isNews = rule_->kind == Kind::counter ? now != before : before == 0 || isLast;
            if (now > 0 && isNews) {
                addFinding(moment.time, now);
            } else if (now == 0 && (before > 0 || isLast)) {
                addPass(moment.time, rule_->illness);
            }
            before = now;
        }
    }

    CheckResult& add(Time time) {
        const bool isWatch = rule_->check == healthWatch;
        return out_->emplace_back(CheckResult{
            .node = node_,
            .time = time == undated ? source_->date : time,
            .tool = std::string(dcgmMetricsTool),
            .check = std::string(trim(fmt::format(
                "{} {}", rule_->check, isWatch ? sensor_->part.substr(0, sensor_->part.find(' ')) : ""))),
            .part = Part::gpu(sensor_->gpu),
            .evidence = sensor_->evidence});
    }

    CheckResult& addFinding(Time time, std::int64_t value) {
        auto& result = add(time);
        result.outcome = failed;
        result.illness = rule_->illness;
        result.fault = fmt::format(fmt::runtime(rule_->fault), value);
        result.detail = fmt::format(fmt::runtime(rule_->says), value);
        result.value = static_cast<double>(value);
        result.mayLinger = source_->provenance.pulled && time == moments_[0].time &&
                           (rule_->kind == Kind::lastCode || rule_->kind == Kind::counter);
        if (rule_->check == healthWatch) {
            constexpr std::int64_t failure = 20;
            result.fault = value < failure ? "gpu_alert" : "";
            result.detail = trim(
                fmt::format("its health watch {}: {}", value < failure ? "warns" : "fails", sensor_->part));
        }
        return result;
    }

    /// A damaged file gives a note and not a pass, since the fault may be in its missing part.
    void addPass(Time time, std::string_view illness) {
        auto& result = add(time);
        result.illness = illness;
        if (source_->status != SourceStatus::ok) {
            result.outcome = noted;
            result.detail = "no fault in the part that could be read";
        }
    }

    const Rule* rule_;
    const Sensor* sensor_;
    NodeId node_;
    const Source* source_;
    std::vector<CheckResult>* out_;
    std::vector<Moment> moments_;
};

NodeId nodeCalled(const std::string& component, Records& records) {
    if (component.empty() || component == unnamedNode) {
        return noNode;
    }
    const auto at =
        static_cast<std::size_t>(std::ranges::find(records.hosts, component) - records.hosts.begin());
    if (at == records.hosts.size()) {
        records.hosts.push_back(component);
    }
    return idAt<NodeId>(at);
}

} // namespace
} // namespace dcgm_health

bool isDcgmHealthMetric(std::string_view metric) {
    return dcgm_health::ruleFor(metric) != nullptr;
}

bool isDcgmBlank(double value) {
    using namespace dcgm_health;
    return (value >= int32Blank && value <= int32Blank + 3) ||
           (value >= fp64Blank && value <= fp64Blank + 3) || std::abs((value / int64Blank) - 1) < 1e-5;
}

void dropDcgmBlanks(Sensor& sensor) {
    using namespace dcgm_health;
    auto& [times, values] = sensor.samples;
    if (std::ranges::none_of(values, [](double value) { return value >= int32Blank; })) {
        return;
    }
    // A counter may really exceed the sentinels. Any other value so large is a rounded or averaged one.
    const bool isSmall = sensor.unit == "W" || sensor.unit == "%" || sensor.unit == "MHz" ||
                         sensorKindOf(sensor.metric, sensor.unit) == SensorKind::temperature ||
                         (isOfDcgm(sensor.metric) && sensor.unit == "MiB") ||
                         isDcgmHealthMetric(sensor.metric);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < values.size(); ++at) {
        if (isSmall ? values[at] < int32Blank : !isDcgmBlank(values[at])) {
            times[kept] = times[at];
            values[kept++] = values[at];
        }
    }
    times.resize(kept);
    values.resize(kept);
}

void judgeDcgmHealth(const Source& source, Records& records) {
    using namespace dcgm_health;
    for (auto* list : {&records.telemetry.sensors, &records.telemetry.others}) {
        for (const auto& sensor : *list) {
            if (const auto* rule = ruleFor(sensor.metric)) {
                const auto node =
                    list == &records.telemetry.sensors ? sensor.node : nodeCalled(sensor.component, records);
                Judge(*rule, sensor, node, source, records.checks).run();
            }
        }
        std::erase_if(*list, [](const Sensor& sensor) { return isDcgmHealthMetric(sensor.metric); });
    }
}

} // namespace faultline::ingest
