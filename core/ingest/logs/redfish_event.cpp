#include "core/base/text.h"
#include "core/ingest/logs/redfish.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace faultline::ingest {
namespace redfish_event {
namespace {

/// iDRAC 7 and 8 wrap a word as [{"Member": WORD}].
std::string wordOf(const Value& field) {
    return field.items().empty() ? field.text() : field.items()[0]["Member"].text();
}

struct SensorType {
    std::string_view name;
    /// Matches the lower-case text of an entry about this type.
    RE2 words;
    /// Extracts from the message which sensor of the type it is.
    RE2 instance;
};

/// The first match counts, so that a power supply's fan is a fan, and a CPU's temperature a temperature.
const auto& sensorTypes() {
    constexpr const char* beforeThreshold =
        R"((?i)^(?:\[[^\]]*\] *)?(?:the +|\w+ ')?(.+?)(?:'| sensor| (?:temperature|voltage|rpm) is| (?:critical|warning) (?:high|low)|,))";
    static const std::array all = {
        SensorType{"Temperature", "temp(?:erature|[^a-z])|overheat|therm(?:al)? ?trip", beforeThreshold},
        SensorType{"Fan", "(?:^|[^a-z])fans?(?:[^a-z]|$)", R"((?i)(\w*fan ?[\w]*\d\w*))"},
        SensorType{"Voltage", "voltage", beforeThreshold},
        SensorType{"Power Supply", R"(power ?(?:suppl|unit)|\bpsu?[ _]?\d|\bpsu\b|input power)",
                   R"((?i)(?:supply '?(?:power_?supply|psu?)?|\bpsu?)[ _]?(\d+))"},
        SensorType{"Accelerator", R"((?:^|[^a-z])(?:gpu|nvswitch))",
                   R"((?i)((?:gpu|nvswitch)(?:_sxm)?[_ ]?\d+))"},
        SensorType{"Memory", "memory|dimm",
                   R"((?i)((?:(?:processor|socket)[ =]\d+,? (?:channel=\w+ )?)?dimm[ _=]?[a-z]?\d+))"},
        SensorType{"Critical Interrupt", R"(critical interrupt|pci|\bbus\b)", R"((?i)(slot \d+|bus[ =]\w+))"},
        SensorType{"Processor", "processor|cpu", R"((?i)(?:processor|cpu)[ _]?(\d+))"},
        SensorType{"Drive Slot", "drive|disk", R"((?i)(?:drive|disk|bay) (\d+))"}};
    return all;
}

/// An event of one type of sensor.
struct Wording {
    std::string_view type;
    std::string_view event;
    /// IPMI's number for it, where it is specific to the type.
    std::optional<unsigned> offset;
    /// Patterns for the lower-case text with which BMCs say that the event has begun, and that it has ended.
    const char* begins;
    const char* ends = nullptr;
};

constexpr std::string_view outOfRange = "Out of range";

constexpr auto wordings = std::to_array<Wording>({
    {"Temperature", "Thermal Trip", {}, "therm(?:al)? ?trip"},
    {"Temperature",
     "Upper Critical",
     {},
     "(?:greater than|above) the (?:\\S+ )?upper (?:critical|fatal)|upper (?:critical|non-recoverable)(?: "
     "-)? going high|"
     "critical high threshold (?:going high|assert)|overheat|over ?temp|critical temperature threshold "
     "exceeded",
     "within (?:normal operating )?range|critical high threshold (?:going low|deassert)|now below the \\S+ "
     "upper critical"},
    {"Fan",
     "Redundancy Lost",
     {},
     "redundancy (?:is )?lost|not redundant",
     "are redundant|fully redundant|redundancy regained"},
    {"Fan",
     "Lower Critical",
     {},
     "(?:less than|below) the (?:\\S+ )?lower (?:critical|fatal)|lower (?:critical|non-recoverable)(?: -)? "
     "going low|"
     "critical low threshold (?:going low|assert)",
     "within (?:normal operating )?range|critical low threshold (?:going high|deassert)|now above the \\S+ "
     "lower critical"},
    {"Fan",
     "Failure detected",
     {},
     "fan failure|fan \\S+ (?:has )?failed",
     "fan \\S+ (?:recovered|was restored)"},
    {"Voltage",
     outOfRange,
     {},
     "outside of range|(?:upper|lower) (?:critical|non-recoverable)|critical (?:high|low) threshold",
     "within (?:normal operating )?range|critical high threshold (?:going low|deassert)|critical low "
     "threshold (?:going high|deassert)"},
    {"Power Supply",
     "Redundancy Lost",
     {},
     "redundancy (?:is )?(?:lost|degraded)|not redundant",
     "are redundant|fully redundant|redundancy regained"},
    {"Power Supply", "Power Supply AC lost", 3,
     "input.* lost|(?:ac|power) lost|input power loss|loss of input power",
     "(?:input power|power input).* restored|power restored"},
    {"Power Supply", "Predictive failure", 2, "predictive failure|failure predicted",
     "predicted failure recovered"},
    {"Power Supply", "Failure detected", 1,
     "failure detected|supply \\S+ (?:has )?failed|general failure|supply failure",
     "supply \\S+ (?:recovered|is operating normally|was restored)"},
    {"Accelerator", "Row remap failed", {}, "row.?remap\\w* ?fail"},
    {"Accelerator", "GPU memory error", {}, "ecc uncorrectable|un(?:correctable|contained) ecc"},
    {"Memory", "Uncorrectable ECC", 1,
     "uncorrectable (?:ecc|memory)|ecc uncorrectable|multi-bit memory error"},
    {"Memory", "Correctable ECC", 0,
     "correctable (?:ecc|memory error)|ecc correctable|corrected memory error"},
    {"Memory", "Memory Scrub Failed", 3, "memory scrub failed"},
    {"Memory", "Memory Device Disabled", 4, "memory device (?:status is )?disabled"},
    {"Critical Interrupt", "PCI PERR", 4, "pci perr|pci parity error"},
    {"Critical Interrupt", "PCI SERR", 5, "pci serr|pci system error"},
    {"Critical Interrupt", "Bus Uncorrectable error", 8, "bus uncorrectable|uncorrectable pci"},
    {"Critical Interrupt", "Bus Fatal Error", 10,
     "bus fatal|pcie fatal|a fatal error was detected on a component"},
    {"Processor", "IERR", 0, "ierr|caterr"},
    {"Processor", "Thermal Trip", 1, "therm(?:al)? ?trip"},
    {"Processor", "Uncorrectable machine check exception", 11,
     "uncorrectable machine check|cpu \\d+ machine check (?:error )?detected|machine check exception "
     "\\(uncorr"},
    {"Drive Slot", "Drive Fault", 1, "drive fault|fault detected on drive"},
    {"Drive Slot", "Predictive Failure", 2, "predictive failure"},
});

/// Whether the words say that the event has ended; absent if they are not about it.
std::optional<bool> endsIn(const std::string& words, const Wording& wording) {
    static const auto patterns = [] {
        std::map<const char*, RE2> all;
        for (const auto& each : wordings) {
            all.try_emplace(each.begins, each.begins);
            if (each.ends != nullptr) {
                all.try_emplace(each.ends, each.ends);
            }
        }
        return all;
    }();
    if (wording.ends != nullptr && RE2::PartialMatch(words, patterns.at(wording.ends))) {
        return true;
    }
    return RE2::PartialMatch(words, patterns.at(wording.begins)) ? std::optional(false) : std::nullopt;
}

std::string sensorOf(const SensorType& type, const Value& entry, std::string_view event) {
    std::string instance;
    // Redundancy belongs to all the supplies or fans together, whichever one the message names.
    if (!event.starts_with("Redundancy") &&
        !RE2::PartialMatch(entry["Message"].text(), type.instance, &instance)) {
        const auto* number = entry["SensorNumber"].as<std::int64_t>();
        instance = number != nullptr ? fmt::format("#{:#04x}", *number) : "";
    }
    std::erase_if(instance, [](char c) { return c == ',' || c == '|' || c == '\n' || c == '\r'; });
    return std::string(trim(fmt::format("{} {}", type.name, shortened(instance, 60))));
}

/// The MessageId of a SEL entry may be its raw bytes: the event's type, then three bytes of data.
const Wording* wordingOfBytes(const SensorType& type, const Value& entry) {
    static const RE2 sensorSpecific("(?i)(?:0x)?[6e]f[0-9a-f]([0-9a-f])[0-9a-f]{4}");
    unsigned offset = 0;
    if (!RE2::FullMatch(entry["MessageId"].text(), sensorSpecific, RE2::Hex(&offset)) ||
        !RE2::PartialMatch(lower(wordOf(entry["SensorType"])), type.words) ||
        wordOf(entry["SensorType"]) == "PowerUnit") {
        return nullptr;
    }
    const auto* found = std::ranges::find_if(
        wordings, [&](const Wording& each) { return each.type == type.name && each.offset == offset; });
    return found == wordings.end() ? nullptr : found;
}

std::optional<SelEvent> knownEventOf(const SensorType& type, const Value& entry, const std::string& words) {
    if (const auto* wording = wordingOfBytes(type, entry)) {
        return SelEvent{sensorOf(type, entry, wording->event), std::string(wording->event)};
    }
    for (const auto& wording : wordings) {
        if (const auto ends = wording.type == type.name ? endsIn(words, wording) : std::nullopt) {
            return SelEvent{sensorOf(type, entry, wording.event), std::string(wording.event), *ends};
        }
    }
    return std::nullopt;
}

/// BMCs call a failed login or an expired certificate critical too.
bool isAboutHardware(const Value& entry, const std::string& words) {
    static const RE2 hardware("errorsdetected|leakdetect|cpuerror|thermtrip|powergoodfailed|bios has halted");
    const auto& categories = hpeFieldsOf(entry)["Categories"].items();
    const auto type = lower(wordOf(entry["SensorType"]));
    return RE2::PartialMatch(lower(entry["MessageId"].text()) + " " + words, hardware) ||
           std::ranges::any_of(sensorTypes(),
                               [&](const auto& each) { return RE2::PartialMatch(type, each.words); }) ||
           std::ranges::any_of(categories, [](const Value& category) {
               const auto name = category.text();
               return name.starts_with("Hardware") || name == "Power" || name == "Cooling";
           });
}

} // namespace
} // namespace redfish_event

const Value& hpeFieldsOf(const Value& entry) {
    return entry["Oem"][entry["Oem"]["Hpe"].isNull() ? "Hp" : "Hpe"];
}

std::optional<SelEvent> selEventOf(const Value& entry) {
    using namespace redfish_event;
    // The HGX BMC marks every driver message as critical, even the one at startup.
    if (contains(entry["Message"].text(), " Driver Event Message ")) {
        return std::nullopt;
    }
    const auto code = wordOf(entry["EntryCode"]);
    const auto words =
        lower(fmt::format("{} {} {}", wordOf(entry["SensorType"]), code, entry["Message"].text()));
    const SensorType* first = nullptr;
    std::optional<SelEvent> found;
    for (const auto& type : sensorTypes()) {
        if (!found && RE2::PartialMatch(words, type.words)) {
            first = first == nullptr ? &type : first;
            found = knownEventOf(type, entry, words);
        }
    }
    const bool isCritical = entry["Severity"].text() == "Critical";
    if (!found && (isCritical || code == "Deassert") && isAboutHardware(entry, words)) {
        found = {first != nullptr ? sensorOf(*first, entry, "") : "System", "Hardware alarm"};
    }
    if (found) {
        found->ends = found->ends || code == "Deassert";
    }
    return found;
}

} // namespace faultline::ingest
