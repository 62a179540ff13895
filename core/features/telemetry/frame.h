#pragma once

#include "core/cluster/scope.h"
#include "core/features/failures/outages.h"
#include "core/features/telemetry/bins.h"
#include "core/features/telemetry/readings.h"

// Sensors, jobs and events as series on common time bins, aggregated to one level of the machine.
namespace faultline::telemetry {

inline constexpr std::string_view systemLevel = "system";
inline constexpr std::string_view componentLevel = "component";
inline constexpr std::string_view nodeLevel = "node";
inline constexpr std::string_view gpuLevel = "gpu";

/// One component at a level: the system, a rack, a GPU.
struct Member {
    std::string name;
    Ref ref;
    /// The nodes that it holds, serves or is part of.
    std::vector<NodeId> nodes;
};

/// A value a bin; NaN is a gap.
using Binned = std::vector<double>;

/// A metric of sensors, jobs or events, which gives a series for each member on any bins.
struct Signal {
    enum class Family : std::uint8_t { sensor, workload, queue, events, failures };

    std::string name;
    std::string unit;
    Family family = Family::sensor;
    /// The selected time that its data covers. Outside it, even a count is a gap and not 0.
    Period covered;
    /// By member: whether it has this signal.
    std::vector<bool> has;
    std::function<Binned(std::size_t member, const Bins&)> binned;

    /// This field and the next two are set only for sensors.
    const Gauge* gauge = nullptr;
    bool summed = false;
    /// The sensors of each member.
    std::shared_ptr<const std::vector<std::vector<const Channel*>>> channels;

    bool is(SensorKind kind) const { return gauge != nullptr && gauge->kind == kind; }
    std::size_t memberCount() const { return static_cast<std::size_t>(std::ranges::count(has, true)); }
    /// "power (W)".
    std::string label() const { return unit.empty() ? name : name + " (" + unit + ")"; }
    /// `step`, or a longer one if that would leave bins between the sensors' samples.
    Duration stepWithoutHoles(Duration step) const {
        return gauge != nullptr && gauge->interval * 10 > step * 11 ? roundStep(gauge->interval) : step;
    }
};

struct Frame {
    ReadingsPtr readings;
    failures::OutagesPtr outages;
    Scope scope;
    std::string level;
    /// All the levels that the case has, from the system down.
    std::vector<std::string> levels;
    Duration step{};
    std::vector<Member> members;
    /// By NodeId: the members that the node belongs to. Empty for a node outside the selection.
    std::vector<std::vector<std::uint32_t>> membersOfNode;
    /// Sensors, then workload, then events. Each has data for some member in the selection.
    std::vector<Signal> metrics;
    /// The stuck sensors of the selected components and time.
    std::vector<StuckSensor> stuck;
    std::vector<Remark> remarks;
    /// Why there are no metrics; empty if there are.
    std::string absence;
    /// If there is one member, each signal's series on binsOf(), cached since most callers ask for it.
    std::vector<Binned> kept;

    const Snapshot& snapshot() const { return *readings->snapshot; }
    std::optional<std::size_t> find(std::string_view name) const;
    /// The first member that is `ref` or holds that node; null if none does.
    const Member* memberHolding(Ref ref) const;
    Bins binsOf(std::size_t signal) const { return Bins::over(metrics[signal].covered, step); }
    Binned series(std::size_t signal, std::size_t member, const Bins& bins) const;
    /// Whether the frame is the whole system, unfiltered. Only then does data that names no node count.
    bool isWhole() const { return level == systemLevel && scope.nodes.empty() && scope.groups.empty(); }
    /// The part of `period` in the selection, if there is any.
    std::optional<Period> selected(const Period& period) const;
    /// "rack", "GPU".
    std::string noun() const { return level == gpuLevel ? "GPU" : level; }
};
using FramePtr = std::shared_ptr<const Frame>;

/// An unknown level, or a resolution that is too fine, gives a frame with an absence.
Frame frameOf(ReadingsPtr readings, failures::OutagesPtr outages, const Scope& scope,
              const Settings& settings, std::string_view level);

} // namespace faultline::telemetry
