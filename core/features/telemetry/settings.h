#pragma once

#include "core/cluster/settings.h"

namespace faultline::setting {

inline constexpr Setting telemetryLevel{
    .key = "telemetry.level",
    .label = "Level",
    .type = text,
    .fallback = "system",
    .help = "What series are added up to: system, any level of the topology, node or gpu."};
inline constexpr Setting telemetryResolution{
    .key = "telemetry.resolution_s",
    .label = "Resolution, s",
    .fallback = "0",
    .min = 0,
    .max = 604'800,
    .help = "The length of a bin. 0 is 5 minutes, unless the sensors are slower or the selection is short."};
inline constexpr Setting partialSums{
    .key = "telemetry.partial_sums",
    .label = "Partial sums",
    .type = choice,
    .fallback = "keep",
    .choices = "keep|fill|skip",
    .help = "For a bin in which only some power sensors report: keep their sum, fill in each of the others "
            "with its own mean, or skip the bin."};
inline constexpr Setting summedMetrics{
    .key = "telemetry.summed",
    .label = "Also summed",
    .type = text,
    .help = "Metrics that add up as power does, with commas between them. The others are averaged."};
inline constexpr Setting chanceLevel{.key = "telemetry.alpha",
                                     .label = "Chance above p",
                                     .fallback = "0.05",
                                     .min = 0,
                                     .max = 1,
                                     .help = "A correlation whose p is this or more could be chance."};
inline constexpr Setting longestLag{
    .key = "telemetry.max_lag_min",
    .label = "Longest lag, min",
    .fallback = "0",
    .min = 0,
    .max = 1'000'000,
    .help = "How far one series is moved against another. 0 is a day or 48 bins, whichever is longer."};
inline constexpr Setting aroundFailure{
    .key = "telemetry.around_failure_min",
    .label = "Around a failure, min",
    .fallback = "180",
    .min = 1,
    .max = 100'000,
    .help = "How long before and after each failure the metrics are followed."};
inline constexpr Setting loadMetric{
    .key = "telemetry.load",
    .label = "Load metric",
    .type = text,
    .help = "The metric by which peers are under like load. By default a utilisation, power or the jobs."};
inline constexpr Setting peerLine{
    .key = "telemetry.peer_z",
    .label = "Peer score",
    .fallback = "3.5",
    .min = 0,
    .max = 1000,
    .help = "A component stands out from its peers when its modified z is beyond this."};
inline constexpr Setting leastHeat{
    .key = "telemetry.least_hotter_c",
    .label = "Hotter by, °C",
    .fallback = "3",
    .min = 0,
    .max = 1000,
    .help = "A component that is hotter than its peers by less than this does not stand out."};
inline constexpr Setting leastPowerShare{
    .key = "telemetry.least_power_pct",
    .label = "Power off by, %",
    .fallback = "5",
    .min = 0,
    .max = 1000,
    .help = "A component whose power is nearer than this to its peers' does not stand out."};

inline constexpr std::array ofTelemetry = {
    &telemetryLevel, &telemetryResolution, &partialSums, &summedMetrics, &chanceLevel,    &longestLag,
    &aroundFailure,  &loadMetric,          &peerLine,    &leastHeat,     &leastPowerShare};

} // namespace faultline::setting
