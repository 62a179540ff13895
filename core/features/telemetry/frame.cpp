#include "core/features/telemetry/frame.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/telemetry/frame_steps.h"
#include "core/features/telemetry/settings.h"
#include "core/stats/pearson.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::telemetry {
namespace {

using namespace std::chrono_literals;

/// The level that `wanted` means. "node" and the words for a board stand in for each other.
std::string levelMeant(std::string_view wanted, const std::vector<std::string>& levels) {
    auto level = lower(wanted);
    const auto boards = words("node board nodeboard node-board node_board nodecard");
    if (std::ranges::count(levels, level) > 0 || std::ranges::count(boards, level) == 0) {
        return level;
    }
    const auto found = std::ranges::find_first_of(levels, boards);
    return found != levels.end()
               ? *found
               : (std::ranges::count(levels, componentLevel) > 0 ? std::string(componentLevel) : level);
}

Duration chosenStep(const Frame& frame) {
    constexpr int fewBins = 24;
    constexpr int plentyOfBins = 240;
    constexpr int manyBins = 500'000;
    const bool bySensors = frame.metrics[0].gauge != nullptr;
    Duration longest{};
    Duration interval{};
    for (const auto& signal : frame.metrics) {
        if (signal.gauge != nullptr && signal.gauge->interval > 0s) {
            interval = interval == 0s ? signal.gauge->interval : std::min(interval, signal.gauge->interval);
        }
        longest =
            signal.gauge != nullptr || !bySensors ? std::max(longest, signal.covered.length()) : longest;
    }
    const bool isShort = longest < 5min * fewBins && (interval > 0s || !bySensors);
    return roundStep(
        std::max({interval, isShort ? longest / plentyOfBins : Duration(5min), longest / manyBins}));
}

/// Enforces `mostBins`. Jobs and events are first cut to the sensors' time, as they may span years.
void fitIntoBins(Frame& frame) {
    std::optional<Period> sensed;
    for (auto& signal : frame.metrics) {
        const auto isTooLong = [&] { return Bins::over(signal.covered, frame.step).count > mostBins; };
        if (signal.gauge != nullptr) {
            widen(sensed, signal.covered);
        } else if (isTooLong() && sensed && signal.covered.overlap(*sensed) > 0s) {
            signal.covered = {std::max(signal.covered.start, sensed->start),
                              std::min(signal.covered.end, sensed->end)};
        }
        if (isTooLong()) {
            frame.absence =
                fmt::format("{} runs from {} to {}, which is more than {} of {}. Select less time, or a "
                            "coarser resolution",
                            signal.name, displayTime(signal.covered.start), displayTime(signal.covered.end),
                            counted(mostBins, "bin"), displayDuration(frame.step));
            frame.metrics.clear();
            return;
        }
    }
}

void keepSeries(Frame& frame) {
    constexpr std::size_t mostKept = 10'000'000;
    const auto total = sumOf(
        frame.metrics, [&](const Signal& signal) { return Bins::over(signal.covered, frame.step).count; });
    if (frame.members.size() == 1 && total <= mostKept) {
        frame.kept.resize(frame.metrics.size());
        parallelFor(frame.kept.size(), [&](std::size_t signal) {
            frame.kept[signal] = frame.metrics[signal].binned(0, frame.binsOf(signal));
        });
    }
}

std::string whyNoSignals(const Frame& frame) {
    const auto& records = frame.snapshot().records();
    if (records.telemetry.empty() && !records.measurements.empty() && records.jobs.empty() &&
        records.logs.empty()) {
        return "there are measurements, but no sensors. If a table holds readings over time, read it with "
               "--as sensors";
    }
    if (records.telemetry.empty() && records.jobs.empty() && records.logs.empty() &&
        records.downtimes.empty()) {
        return "there are no sensors, jobs or logs. Add a table of time, node and metrics, the CSV of "
               "nvidia-smi "
               "--query-gpu, dumps of ipmitool sdr, or an answer of Prometheus";
    }
    return fmt::format("nothing was measured at the level {}{}", frame.level,
                       frame.scope == Scope() ? "" : " in the selection (" + frame.scope.describe() + ")");
}

} // namespace

Duration roundStep(Duration least) {
    for (const Duration step :
         std::initializer_list<Duration>{1s, 2s, 5s, 10s, 15s, 20s, 30s, 1min, 2min, 5min, 10min, 15min,
                                         20min, 30min, 1h, 2h, 3h, 6h, 12h}) {
        // A poller that sleeps between its rounds is a little slower than it means to be.
        if (step * 21 >= least * 20) {
            return step;
        }
    }
    return std::chrono::ceil<std::chrono::days>(least - 1h);
}

std::optional<std::size_t> Frame::find(std::string_view name) const {
    const auto found = std::ranges::find(metrics, name, &Signal::name);
    return found == metrics.end() ? std::nullopt : std::optional<std::size_t>(found - metrics.begin());
}

const Member* Frame::memberHolding(Ref ref) const {
    const auto found = std::ranges::find_if(members, [&](const Member& member) {
        return member.ref == ref ||
               std::ranges::count(member.nodes, ref, [](NodeId node) { return Ref(node); }) > 0;
    });
    return !ref || found == members.end() ? nullptr : &*found;
}

Binned Frame::series(std::size_t signal, std::size_t member, const Bins& bins) const {
    if (kept.empty() || bins.step != step) {
        return metrics[signal].has[member] ? metrics[signal].binned(member, bins)
                                           : Binned(bins.count, stats::gap);
    }
    Binned values(bins.count, stats::gap);
    const auto own = binsOf(signal);
    if (const auto both = own.shared(bins); both.count > 0) {
        std::copy_n(kept[signal].begin() + (both.first - own.first), both.count,
                    values.begin() + (both.first - bins.first));
    }
    return values;
}

std::optional<Period> Frame::selected(const Period& period) const {
    const Period part{std::max(period.start, scope.since.value_or(period.start)),
                      std::min(period.end, scope.until.value_or(period.end))};
    return part.start <= part.end ? std::optional(part) : std::nullopt;
}

Frame frameOf(ReadingsPtr readings, failures::OutagesPtr outages, const Scope& scope,
              const Settings& settings, std::string_view level) {
    Frame frame{std::move(readings), std::move(outages), scope};
    frame.levels = levelsOf(*frame.readings);
    frame.level = levelMeant(level, frame.levels);
    if (std::ranges::count(frame.levels, frame.level) == 0 && frame.level != componentLevel) {
        frame.absence = fmt::format("there is no level called '{}'. The levels are {}; a topology adds more",
                                    level, join(frame.levels, ", "));
        return frame;
    }
    frame.remarks = frame.readings->remarks;
    addSensors(frame, Membership(frame), settings);
    addStuckSensors(frame);
    addWorkload(frame);
    addEvents(frame);
    if (frame.metrics.empty()) {
        frame.absence = whyNoSignals(frame);
        return frame;
    }
    const double seconds = settings.number(setting::telemetryResolution);
    frame.step = seconds > 0 ? std::max<Duration>(durationOfSeconds(seconds), 1ms) : chosenStep(frame);
    fitIntoBins(frame);
    remarkOnPartialSums(frame, settings);
    keepSeries(frame);
    return frame;
}

} // namespace faultline::telemetry
