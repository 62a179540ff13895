#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>

namespace faultline {

/// The one declaration of a setting, from which `--set`, the profile and the window's control all come.
struct Setting {
    enum class Type : std::uint8_t { number, choice, text };

    /// TEST in a key stands for any test's id, and FILE for a source's name or folder.
    std::string_view key;
    std::string_view label;
    Type type = Type::number;
    /// Empty if it has none.
    std::string_view fallback;
    double min = std::numeric_limits<double>::lowest();
    double max = std::numeric_limits<double>::max();
    /// Separated by '|'.
    std::string_view choices;
    std::string_view help;

    /// The key, with `subject` in place of TEST or FILE.
    std::string keyFor(std::string_view subject) const;
};

namespace setting {

using enum Setting::Type;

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
    .help = "Reads topology from host names: gpu-{rack}-*, or a regular expression with named groups."};
inline constexpr Setting rackLevel{
    .key = "topology.rack_level",
    .label = "Level that counts as a rack",
    .type = text,
    .help = "The topology level that counts as a rack. By default rack, cabinet, block, switch or leaf."};

inline constexpr Setting method{.key = "outliers.method",
                                .label = "Method",
                                .type = choice,
                                .fallback = "auto",
                                .choices = "auto|z|mad|both",
                                .help = "Which scores flag. auto uses z, and also MAD for a fleet under 10 "
                                        "or with a gross outlier."};
inline constexpr Setting subject{.key = "outliers.by",
                                 .label = "Compare",
                                 .type = choice,
                                 .fallback = "node",
                                 .choices = "node|gpu",
                                 .help =
                                     "Whether nodes (each by its worst GPU) or single GPUs are compared."};
inline constexpr Setting zLine{.key = "outliers.z",
                               .label = "z",
                               .fallback = "-2",
                               .min = -20,
                               .max = 0,
                               .help = "A z score below this is a warning, in the investigate tier."};
inline constexpr Setting madLine{.key = "outliers.mad",
                                 .label = "MAD",
                                 .fallback = "-2",
                                 .min = -100,
                                 .max = 0,
                                 .help =
                                     "A modified z score below this is a warning, in the investigate tier."};
inline constexpr Setting monitorLine{.key = "outliers.monitor",
                                     .label = "Monitor tier",
                                     .fallback = "-1.5",
                                     .min = -100,
                                     .max = 0,
                                     .help = "A score below this is in the monitor tier."};
inline constexpr Setting drainLine{.key = "outliers.drain",
                                   .label = "Drain tier",
                                   .fallback = "-3",
                                   .min = -100,
                                   .max = 0,
                                   .help = "A flagged score below this is in the drain tier."};
inline constexpr Setting leastEffect{
    .key = "outliers.least_effect",
    .label = "Least effect",
    .fallback = "0",
    .min = 0,
    .max = 100,
    .help = "A peer flag is dropped if the value is within this many percent of the median."};
inline constexpr Setting warnPercent{
    .key = "outliers.warn_pct",
    .label = "Warn from expected",
    .fallback = "3.5",
    .min = 0,
    .max = 1000,
    .help = "Where only an expected value is known, the warn line lies this many percent from it."};
inline constexpr Setting importedWarnPercent{
    .key = "outliers.superbench_warn_pct",
    .label = "Warn from SuperBench",
    .fallback = "5",
    .min = 0,
    .max = 1000,
    .help = "The same for an imported SuperBench baseline, whose own example rules allow 5 percent."};
inline constexpr Setting ghrPercent{
    .key = "outliers.ghr_pct",
    .label = "GHR from expected",
    .fallback = "7",
    .min = 0,
    .max = 1000,
    .help = "Where only an expected value is known, the GHR line lies this many percent from it."};

inline constexpr Setting slowPercent{.key = "nccl.slow_pct",
                                     .label = "NCCL slow by",
                                     .fallback = "15",
                                     .min = 0,
                                     .max = 100,
                                     .help = "With no warn line, a run is slow this many percent under the "
                                             "expected value or the upper quartile of like runs."};
inline constexpr Setting bisectCommand{.key = "bisect.command",
                                       .label = "Bisection command",
                                       .type = text,
                                       .fallback = "sbatch",
                                       .help = "The command to print for each test: sbatch, srun, mpirun, or "
                                               "your own with {hostlist}, {count} and the like. Never run."};

inline constexpr Setting aliases{.key = "nodes.aliases",
                                 .label = "Aliases",
                                 .type = text,
                                 .help = "Other names of nodes, as in 10.0.0.7=gb007,gb007-ib=gb007."};
inline constexpr Setting signatures{
    .key = "logs.signatures",
    .label = "Own signatures",
    .type = text,
    .help = "A copy of the file given with --signatures, so that it travels with the case. Set for you."};
inline constexpr Setting clockShift{
    .key = "clock.FILE.shift",
    .label = "Shift",
    .type = text,
    .help = "Added to every time of the logs with this name or in this folder, such as -90s or 2h."};
inline constexpr Setting bootTime{
    .key = "clock.FILE.boot",
    .label = "Boot time",
    .type = text,
    .help = "When the node booted, in UTC unless it names a zone. It puts a log of uptimes on the clock."};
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
    .help = "Your own classes for outages: NODE@TIME=CLASS, with ; between them."};
inline constexpr Setting maintenance{
    .key = "failures.maintenance",
    .label = "Maintenance windows",
    .type = text,
    .help = "Outages that start in these are normal: START/END or START/END@HOSTLIST, with ; between them."};
inline constexpr Setting correlationWindow{
    .key = "correlation.window_min",
    .label = "Window, min",
    .fallback = "15",
    .min = 0,
    .max = 100'000,
    .help = "Failures that start within this many minutes of each other are close in time."};
inline constexpr Setting permutations{
    .key = "correlation.permutations",
    .label = "Permutations",
    .fallback = "999",
    .min = 19,
    .max = 1'000'000,
    .help = "How many times chance is redrawn. The least p is 1 over one more than this."};
inline constexpr Setting hotspotLevel{
    .key = "correlation.hotspot_q",
    .label = "Hotspot q",
    .fallback = "0.05",
    .min = 0,
    .max = 1,
    .help = "The false discovery rate at which hotspots, repeat offenders and suspect jobs are listed."};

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

/// In the order in which they are listed, those of the headers in settings/ included.
std::span<const Setting* const> all();

} // namespace setting
} // namespace faultline
