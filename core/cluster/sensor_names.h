#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What a metric's name and unit say about what it measures.
namespace faultline {

/// In the order in which metrics are listed.
enum class SensorKind : std::uint8_t { power, temperature, load, fan, voltage, current, energy, other };

SensorKind sensorKindOf(std::string_view metric, std::string_view unit = {});

/// Lower-case words, split at punctuation, digits and camelCase: "CPU1_inletTemp" is cpu, 1, inlet and temp.
std::vector<std::string> wordsOfName(std::string_view name);

/// "Watts" becomes "W", and "degrees C" "°C". An unknown unit stays as it is.
std::string sensorUnit(std::string_view spelling);
/// The unit that a name such as "power_kw" or "temperature.gpu" implies; empty if it implies none.
std::string unitInName(std::string_view metric);

struct UnitChange {
    double factor = 1;
    double offset = 0;

    double operator()(double value) const { return (value * factor) + offset; }
};
/// Absent unless both units measure the same thing. An empty unit is taken to equal the other.
std::optional<UnitChange> changeOfUnit(std::string_view from, std::string_view to);

} // namespace faultline
