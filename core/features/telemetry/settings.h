#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr auto telemetryLevel =
    textSetting("telemetry.level", "Level", "system",
                "What series are added up to: system, any level of the topology, node or gpu.");
inline constexpr auto telemetryResolution = numberSetting(
    "telemetry.resolution_s", "Resolution, s", "0", {0, 604'800},
    "The length of a bin. 0 is 5 minutes, unless the sensors are slower or the selection is short.");
inline constexpr auto partialSums =
    choiceSetting("telemetry.partial_sums", "Partial sums", "keep", "keep|fill|skip",
                  "For a bin in which only some power sensors report: keep their sum, fill in each of the "
                  "others with its own mean, or skip the bin.");
inline constexpr auto summedMetrics =
    textSetting("telemetry.summed", "Also summed", "",
                "Metrics that add up as power does, with commas between them. The others are averaged.");
inline constexpr auto chanceLevel = numberSetting("telemetry.alpha", "Chance above p", "0.05", {0, 1},
                                                  "A correlation whose p is this or more could be chance.");
inline constexpr auto longestLag =
    numberSetting("telemetry.max_lag_min", "Longest lag, min", "0", {0, 1'000'000},
                  "How far one series is moved against another. 0 is a day or 48 bins, whichever is longer.");
inline constexpr auto aroundFailure =
    numberSetting("telemetry.around_failure_min", "Around a failure, min", "180", {1, 100'000},
                  "How long before and after each failure the metrics are followed.");
inline constexpr auto loadMetric = textSetting(
    "telemetry.load", "Load metric", "",
    "The metric by which peers are under like load. By default a utilisation, power or the jobs.");
inline constexpr auto peerLine =
    numberSetting("telemetry.peer_z", "Peer score", "3.5", {0, 1000},
                  "A component stands out from its peers when its modified z is beyond this.");
inline constexpr auto leastHeat =
    numberSetting("telemetry.least_hotter_c", "Hotter by, °C", "3", {0, 1000},
                  "A component that is hotter than its peers by less than this does not stand out.");
inline constexpr auto leastPowerShare =
    numberSetting("telemetry.least_power_pct", "Power off by, %", "5", {0, 1000},
                  "A component whose power is nearer than this to its peers' does not stand out.");

inline constexpr std::array ofTelemetry = {
    &telemetryLevel, &telemetryResolution, &partialSums, &summedMetrics, &chanceLevel,    &longestLag,
    &aroundFailure,  &loadMetric,          &peerLine,    &leastHeat,     &leastPowerShare};

} // namespace faultline::setting
