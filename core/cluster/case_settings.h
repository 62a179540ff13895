#pragma once

#include "core/base/error.h"
#include "core/base/time.h"
#include "core/cluster/node_names.h"
#include "core/cluster/settings.h"
#include "core/cluster/topology.h"

// The settings that several features read, or that the layers below them do. Each feature declares its own.
namespace faultline::setting {

inline constexpr auto sku =
    textSetting("sku", "Baseline", "",
                "The baseline to judge by. Without one, subjects are compared with their peers only.");
inline constexpr auto skuDefinition =
    textSetting("sku.definition", "Baseline definition", "",
                "A copy of the user's own baseline, so that it travels with the case. Set for you.");
inline constexpr auto topologyPattern =
    textSetting("topology.pattern", "Host name pattern", "",
                "Reads topology from host names: gpu-{rack}-*, or a regular expression with named groups.",
                [](std::string_view, std::string_view value) { placeByPattern(value, {}); });
inline constexpr auto rackLevel =
    textSetting("topology.rack_level", "Level that counts as a rack", "",
                "The topology level that counts as a rack. By default rack, cabinet, block, switch or leaf.");
inline constexpr auto aliases =
    textSetting("nodes.aliases", "Aliases", "", "Other names of nodes, as in 10.0.0.7=gb007,gb007-ib=gb007.",
                [](std::string_view, std::string_view value) { parseAliases(value); });
inline constexpr auto scheduler = choiceSetting(
    "site.scheduler", "Scheduler", "auto", "auto|slurm|kubernetes",
    "Whose commands drain and retest nodes. By default Kubernetes's, if it lists most of the case's nodes.");
inline constexpr auto displayZone =
    textSetting("display.zone", "Show times in", "",
                "The zone in which people are shown times, such as America/Chicago. By default UTC.",
                [](std::string_view, std::string_view value) { const Zone valid(value); });
inline constexpr auto signatures =
    textSetting("logs.signatures", "Own signatures", "",
                "A copy of the file given with --signatures, so that it travels with the case. Set for you.");
inline constexpr auto clockShift =
    textSetting("clock.FILE.shift", "Shift", "",
                "Added to every time of the logs with this name or in this folder, such as -90s or 2h.",
                [](std::string_view key, std::string_view value) {
                    if (!parseDuration(value)) {
                        fail("{} must be a length of time such as -90s, 15m or 2h, not '{}'", key, value);
                    }
                });
inline constexpr auto bootTime =
    textSetting("clock.FILE.boot", "Boot time", "",
                "When the node booted, in UTC unless it names a zone. It puts a log of uptimes on the clock.",
                [](std::string_view key, std::string_view value) {
                    if (!parseTime(value)) {
                        fail("{} must be a time such as 2026-03-01T14:30:00Z, not '{}'", key, value);
                    }
                });
inline constexpr auto ownFaults =
    textSetting("verdicts.faults", "Own faults", "",
                "A copy of the file given with --faults, so that it travels with the case. Set for you.");
inline constexpr auto ownOutputPatterns = textSetting(
    "postmortem.patterns", "Own patterns of job output", "",
    "A copy of the file given with --job-patterns, so that it travels with the case. Set for you.");
inline constexpr auto healthChecks =
    textSetting("health.checks", "Own health checks", "",
                "The changes to the health checks that were made on the Health page. Set for you.");
inline constexpr auto expected =
    numberSetting("test.TEST.expected", "Expected", "", {},
                  "The test's expected value, in its unit. It replaces the baseline for that test.");
inline constexpr auto warnLine =
    numberSetting("test.TEST.warn", "Warn", "", {}, "A value worse than this is a warning.");
inline constexpr auto ghrLine =
    numberSetting("test.TEST.ghr", "GHR", "", {}, "A value worse than this calls for a Guest Health Report.");
inline constexpr auto better =
    choiceSetting("test.TEST.better", "Better is", "", "higher|lower",
                  "Which way is good. By default it follows from the metric's name.");

inline constexpr std::array ofCase = {
    &sku,        &skuDefinition, &topologyPattern, &rackLevel,         &aliases,  &signatures,
    &clockShift, &bootTime,      &ownFaults,       &healthChecks,      &expected, &warnLine,
    &ghrLine,    &better,        &displayZone,     &ownOutputPatterns, &scheduler};

} // namespace faultline::setting
