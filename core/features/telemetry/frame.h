#pragma once

#include "core/cluster/scope.h"
#include "core/features/failures/outages.h"
#include "core/features/telemetry/bins.h"
#include "core/features/telemetry/readings.h"

// Sensors, jobs and events on one clock, added up to one level of the machine.
namespace faultline::telemetry {

inline constexpr std::string_view systemLevel = "system";
inline constexpr std::string_view componentLevel = "component";
inline constexpr std::string_view nodeLevel = "node";
inline constexpr std::string_view gpuLevel = "gpu";

/// One of the things at a level: the system, a rack, a GPU.
struct Member {
    std::string name;
    Ref ref;
    /// Those that it holds, serves or lies in.
    std::vector<NodeId> nodes;
};

/// A value a bin; NaN is a gap.
using Binned = std::vector<double>;

/// A metric of any of the data sets, which can be had for each member on any bins.
struct Signal {
    enum class Family : std::uint8_t { sensor, workload, queue, events, failures };

    std::string name;
    std::string unit;
    Family family = Family::sensor;
    /// The time in the selection that its data set covers. Outside it, even a count is a gap.
    Period covered;
    /// By member.
    std::vector<bool> has;
    std::function<Binned(std::size_t member, const Bins&)> binned;

    /// The rest is only for sensors.
    const Gauge* gauge = nullptr;
    bool summed = false;
    /// By member.
    std::shared_ptr<const std::vector<std::vector<const Channel*>>> channels;

    bool is(SensorKind kind) const { return gauge != nullptr && gauge->kind == kind; }
    std::size_t memberCount() const { return static_cast<std::size_t>(std::ranges::count(has, true)); }
    /// "power (W)".
    std::string label() const { return unit.empty() ? name : name + " (" + unit + ")"; }
    /// `step`, or a longer one if that would leave bins between the sensors' samples.
    Duration stepWithoutHoles(Duration step) const {
        return gauge != nullptr && gauge->pace * 10 > step * 11 ? roundStep(gauge->pace) : step;
    }
};

struct Frame {
    ReadingsPtr readings;
    failures::OutagesPtr outages;
    Scope scope;
    std::string level;
    /// All that the case has, from the system down.
    std::vector<std::string> levels;
    Duration step{};
    std::vector<Member> members;
    /// By NodeId; none for a node outside the selection.
    std::vector<std::vector<std::uint32_t>> membersOfNode;
    /// Sensors, workload and then events. Each has a member, and data in the selection.
    std::vector<Signal> metrics;
    /// Those of the selected components and time.
    std::vector<StuckSensor> stuck;
    std::vector<Remark> remarks;
    /// Why there are no metrics; empty if there are.
    std::string absence;
    /// With one member, each signal on its own bins, since everything asks for those.
    std::vector<Binned> kept;

    const Snapshot& snapshot() const { return *readings->snapshot; }
    std::optional<std::size_t> find(std::string_view name) const;
    /// The first that is `ref`, or holds that node; null if none does.
    const Member* memberHolding(Ref ref) const;
    Bins binsOf(std::size_t signal) const { return Bins::over(metrics[signal].covered, step); }
    Binned series(std::size_t signal, std::size_t member, const Bins& bins) const;
    /// Whether what names no node counts: only for the whole of the system.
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
