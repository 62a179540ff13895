#pragma once

#include "core/cluster/settings.h"
#include "core/features/failures/outage_marks.h"

namespace faultline::setting {

inline constexpr Setting silence{
    .key = "failures.silence",
    .label = "Silence, in heartbeats",
    .fallback = "5",
    .min = 2.5,
    .max = 1000,
    .help = "A silence is an outage when it is this many times the period of the node's heartbeat."};
inline constexpr Setting leastSilence{
    .key = "failures.least_silence_min",
    .label = "Least silence, min",
    .fallback = "10",
    .min = 1,
    .max = 100'000,
    .help = "With no boot after it, a silence of fewer minutes than this is never an outage."};
inline constexpr Setting drains{
    .key = "failures.drains",
    .label = "Drains",
    .type = choice,
    .fallback = "ignore",
    .choices = "ignore|count",
    .help = "Whether a node that the scheduler drained, and that stayed up, counts as an outage."};
inline constexpr Setting fleetSize{
    .key = "failures.fleet_size",
    .label = "Nodes in the fleet",
    .fallback = "0",
    .min = 0,
    .max = 10'000'000,
    .help = "For rates, where the files name only the nodes that failed. 0 counts the nodes that they name."};
inline constexpr Setting reclassified{
    .key = "failures.reclassified",
    .label = "Reclassified outages",
    .type = text,
    .help = "Your own classes for outages: NODE@TIME=CLASS, with ; between them.",
    .check = [](std::string_view, std::string_view value) { parseReclassifications(value); }};
inline constexpr Setting maintenance{
    .key = "failures.maintenance",
    .label = "Maintenance windows",
    .type = text,
    .help = "Outages that start in these are normal: START/END or START/END@HOSTLIST, with ; between them.",
    .check = [](std::string_view, std::string_view value) { parseMaintenanceWindows(value); }};

inline constexpr std::array ofFailures = {&silence,   &leastSilence, &drains,
                                          &fleetSize, &reclassified, &maintenance};

} // namespace faultline::setting
