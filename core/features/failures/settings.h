#pragma once

#include "core/cluster/settings.h"
#include "core/features/failures/outage_marks.h"

namespace faultline::setting {

inline constexpr auto silence =
    numberSetting("failures.silence", "Silence, in heartbeats", "5", {2.5, 1000},
                  "A silence is an outage when it is this many times the period of the node's heartbeat.");
inline constexpr auto leastSilence =
    numberSetting("failures.least_silence_min", "Least silence, min", "10", {1, 100'000},
                  "With no boot after it, a silence of fewer minutes than this is never an outage.");
inline constexpr auto drains =
    choiceSetting("failures.drains", "Drains", "ignore", "ignore|count",
                  "Whether a node that the scheduler drained, and that stayed up, counts as an outage.");
inline constexpr auto fleetSize = numberSetting(
    "failures.fleet_size", "Nodes in the fleet", "0", {0, 10'000'000},
    "For rates, where the files name only the nodes that failed. 0 counts the nodes that they name.");
inline constexpr auto reclassified =
    textSetting("failures.reclassified", "Reclassified outages", "",
                "Your own classes for outages: NODE@TIME=CLASS, with ; between them.",
                [](std::string_view, std::string_view value) { parseReclassifications(value); });
inline constexpr auto maintenance = textSetting(
    "failures.maintenance", "Maintenance windows", "",
    "Outages that start in these are normal: START/END or START/END@HOSTLIST, with ; between them.",
    [](std::string_view, std::string_view value) { parseMaintenanceWindows(value); });

inline constexpr std::array ofFailures = {&silence,   &leastSilence, &drains,
                                          &fleetSize, &reclassified, &maintenance};

} // namespace faultline::setting
