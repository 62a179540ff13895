#include "core/cluster/sensor_names.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>
#include <array>

namespace faultline {
namespace {

struct SensorUnit {
    std::string_view usual;
    /// In lower case, with | between them.
    std::string_view spellings;
    std::string_view base;
    UnitChange toBase = {};
};

constexpr auto sensorUnits = std::to_array<SensorUnit>({
    {"W", "w|watt|watts", "W"},
    {"kW", "kw|kilowatt|kilowatts", "W", {1e3}},
    {"mW", "mw|milliwatt|milliwatts", "W", {1e-3}},
    {"MW", "megawatt|megawatts", "W", {1e6}},
    {"°C", "c|°c|℃|degc|deg c|degrees c|celsius|cel", "°C"},
    {"°F", "f|°f|degf|deg f|degrees f|fahrenheit", "°C", {5.0 / 9, -160.0 / 9}},
    {"K", "k|kelvin", "°C", {1, -273.15}},
    {"V", "v|volt|volts", "V"},
    {"mV", "mv|millivolts", "V", {1e-3}},
    {"kV", "kv", "V", {1e3}},
    {"A", "a|amp|amps|ampere|amperes", "A"},
    {"mA", "ma|milliamps", "A", {1e-3}},
    {"J", "j|joule|joules", "J"},
    {"Wh", "wh", "J", {3600}},
    {"kWh", "kwh", "J", {3.6e6}},
    {"%", "%|pct|percent", "%"},
    {"RPM", "rpm", "RPM"},
    {"Hz", "hz|hertz", "Hz"},
    {"MHz", "mhz", "Hz", {1e6}},
    {"GHz", "ghz", "Hz", {1e9}},
    {"B", "bytes", "B"},
    {"MiB", "mib", "B", {0x1p20}},
    {"GiB", "gib", "B", {0x1p30}},
});

const SensorUnit* findSensorUnit(std::string_view spelling) {
    // MW is not mW, so the usual spellings come first.
    const auto* found = std::ranges::find(sensorUnits, spelling, &SensorUnit::usual);
    if (found == sensorUnits.end() && !spelling.empty()) {
        found = std::ranges::find_if(sensorUnits, [name = lower(spelling)](const SensorUnit& unit) {
            return std::ranges::count(split(unit.spellings, '|'), name) > 0;
        });
    }
    return found == sensorUnits.end() ? nullptr : found;
}

SensorKind kindOfUnit(const SensorUnit& unit) {
    using enum SensorKind;
    for (const auto& [base, kind] : {std::pair("W", power),
                                     {"°C", temperature},
                                     {"V", voltage},
                                     {"A", current},
                                     {"J", energy},
                                     {"RPM", fan}}) {
        if (unit.base == base) {
            return kind;
        }
    }
    return other;
}

std::string spacedName(std::string_view metric) {
    return " " + join(wordsOfName(metric), " ") + " ";
}

SensorKind kindOfWords(const std::string& spaced) {
    using enum SensorKind;
    static const std::array<std::pair<RE2, SensorKind>, 8> kinds = {{
        {" (?:factor|state|status|violation|reasons?|slowdown|errors?) ", other},
        {"(?:power|pwr|watts?) ", power},
        {"(?:temp|temps|temperatures?) ", temperature},
        {" energy ", energy},
        {" fans? ", fan},
        {"(?:volts?|voltage| v ?in| v ?out) ", voltage},
        // nvidia-smi has clocks.current.sm.
        {" (?:amps?|amperes?|amperage|i ?in|i ?out) |^ current |current (?:\\d+ |m?a |in |out )?$", current},
        {" (?:util|utili[sz]ation|usage|load|loadavg|busy) ", load},
    }};
    const auto* found =
        std::ranges::find_if(kinds, [&](const auto& kind) { return RE2::PartialMatch(spaced, kind.first); });
    return found == kinds.end() ? other : found->second;
}

} // namespace

std::vector<std::string> wordsOfName(std::string_view name) {
    const auto isLower = [](char c) { return c >= 'a' && c <= 'z'; };
    std::vector<std::string> found;
    char before = ' ';
    for (const char c : name) {
        const bool goesOn =
            isDigit(c) ? isDigit(before) : isLetter(before) && (isLower(c) || !isLower(before));
        if (isDigit(c) || isLetter(c)) {
            (goesOn ? found.back() : found.emplace_back()) += lower({&c, 1});
        }
        before = c;
    }
    return found;
}

SensorKind sensorKindOf(std::string_view metric, std::string_view unit) {
    static const RE2 threshold(" (?:limit|tlimit|cap|threshold|setpoint|crit|hyst|max op) | "
                               "(?:slowdown|shutdown) temp |^ node hwmon \\w+ (?:max|min) ");
    const auto spaced = spacedName(metric);
    if (RE2::PartialMatch(spaced, threshold)) {
        return SensorKind::other;
    }
    const auto byWords = kindOfWords(spaced);
    const auto* known = findSensorUnit(unit);
    if (known == nullptr) {
        return byWords;
    }
    const bool isShare = known->base == "%" && (byWords == SensorKind::load || byWords == SensorKind::fan);
    return isShare ? byWords : kindOfUnit(*known);
}

std::string sensorUnit(std::string_view spelling) {
    const auto* known = findSensorUnit(trim(spelling));
    return std::string(known != nullptr ? known->usual : trim(spelling));
}

std::string unitInName(std::string_view metric) {
    // NVIDIA documents the units of these metrics, but its tools do not print them.
    static const std::array<std::pair<RE2, std::string_view>, 5> documented = {{
        {"temperature\\.(?:gpu|memory).*|DCGM_FI_DEV_\\w*TEMP|dcgm_\\w+_temp|node_thermal_zone_temp", "°C"},
        {"DCGM_FI_DEV_POWER_USAGE\\w*|dcgm_power_usage", "W"},
        {"DCGM_FI_DEV_\\w+_UTIL", "%"},
        {"DCGM_FI_DEV_\\w+_CLOCK", "MHz"},
        {"DCGM_FI_DEV_FB_(?:USED|FREE|TOTAL)", "MiB"},
    }};
    for (const auto& [names, unit] : documented) {
        if (RE2::FullMatch(metric, names)) {
            return std::string(unit);
        }
    }
    const auto last = metric.substr(metric.find_last_of("_ .-") + 1);
    const auto* unit = findSensorUnit(last);
    // The a of "phase_a" is no ampere.
    const bool sure =
        unit != nullptr && (last.size() > 2 || kindOfUnit(*unit) == kindOfWords(spacedName(metric)));
    return sure ? std::string(unit->usual) : "";
}

std::optional<UnitChange> changeOfUnit(std::string_view from, std::string_view to) {
    if (from == to || from.empty() || to.empty()) {
        return UnitChange();
    }
    const auto* source = findSensorUnit(from);
    const auto* target = findSensorUnit(to);
    if (source == nullptr || target == nullptr || source->base != target->base) {
        return std::nullopt;
    }
    return UnitChange{source->toBase.factor / target->toBase.factor,
                      (source->toBase.offset - target->toBase.offset) / target->toBase.factor};
}

} // namespace faultline
