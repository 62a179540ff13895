#pragma once

#include "core/base/error.h"
#include "core/base/time.h"
#include "core/cluster/node_names.h"
#include "core/cluster/settings.h"
#include "core/cluster/topology.h"

// The settings that several features read, or that the layers below them do. Each feature declares its own.
namespace faultline::setting {

inline constexpr Setting sku{
    .key = "sku",
    .label = "Baseline",
    .type = text,
    .help = "The baseline to judge by. Without one, subjects are compared with their peers only."};
inline constexpr Setting skuDefinition{
    .key = "sku.definition",
    .label = "Baseline definition",
    .type = text,
    .help = "A copy of the user's own baseline, so that it travels with the case. Set for you."};
inline constexpr Setting topologyPattern{
    .key = "topology.pattern",
    .label = "Host name pattern",
    .type = text,
    .help = "Reads topology from host names: gpu-{rack}-*, or a regular expression with named groups.",
    .check = [](std::string_view, std::string_view value) { placeByPattern(value, {}); }};
inline constexpr Setting rackLevel{
    .key = "topology.rack_level",
    .label = "Level that counts as a rack",
    .type = text,
    .help = "The topology level that counts as a rack. By default rack, cabinet, block, switch or leaf."};
inline constexpr Setting aliases{
    .key = "nodes.aliases",
    .label = "Aliases",
    .type = text,
    .help = "Other names of nodes, as in 10.0.0.7=gb007,gb007-ib=gb007.",
    .check = [](std::string_view, std::string_view value) { parseAliases(value); }};
inline constexpr Setting signatures{
    .key = "logs.signatures",
    .label = "Own signatures",
    .type = text,
    .help = "A copy of the file given with --signatures, so that it travels with the case. Set for you."};
inline constexpr Setting clockShift{
    .key = "clock.FILE.shift",
    .label = "Shift",
    .type = text,
    .help = "Added to every time of the logs with this name or in this folder, such as -90s or 2h.",
    .check = [](std::string_view key, std::string_view value) {
        if (!parseDuration(value)) {
            fail("{} must be a length of time such as -90s, 15m or 2h, not '{}'", key, value);
        }
    }};
inline constexpr Setting bootTime{
    .key = "clock.FILE.boot",
    .label = "Boot time",
    .type = text,
    .help = "When the node booted, in UTC unless it names a zone. It puts a log of uptimes on the clock.",
    .check = [](std::string_view key, std::string_view value) {
        if (!parseTime(value)) {
            fail("{} must be a time such as 2026-03-01T14:30:00Z, not '{}'", key, value);
        }
    }};
inline constexpr Setting ownFaults{
    .key = "verdicts.faults",
    .label = "Own faults",
    .type = text,
    .help = "A copy of the file given with --faults, so that it travels with the case. Set for you."};
inline constexpr Setting healthChecks{
    .key = "health.checks",
    .label = "Own health checks",
    .type = text,
    .help = "The changes to the health checks that were made on the Jobs page. Set for you."};
inline constexpr Setting expected{
    .key = "test.TEST.expected",
    .label = "Expected",
    .help = "The test's expected value, in its unit. It replaces the baseline for that test."};
inline constexpr Setting warnLine{
    .key = "test.TEST.warn", .label = "Warn", .help = "A value worse than this is a warning."};
inline constexpr Setting ghrLine{.key = "test.TEST.ghr",
                                 .label = "GHR",
                                 .help = "A value worse than this calls for a Guest Health Report."};
inline constexpr Setting better{.key = "test.TEST.better",
                                .label = "Better is",
                                .type = choice,
                                .choices = "higher|lower",
                                .help = "Which way is good. By default it follows from the metric's name."};

inline constexpr std::array ofCase = {
    &sku,      &skuDefinition, &topologyPattern, &rackLevel, &aliases,  &signatures, &clockShift,
    &bootTime, &ownFaults,     &healthChecks,    &expected,  &warnLine, &ghrLine,    &better};

} // namespace faultline::setting
