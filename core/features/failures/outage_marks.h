#pragma once

#include "core/base/period.h"
#include "core/cluster/scope.h"
#include "core/cluster/settings.h"

// What the engineer says of outages. It is kept in two settings, by names and times, so that it outlives
// a new import, can be undone like any setting, and can be given with --set.
namespace faultline {

enum class OutageClass : std::uint8_t { internal, external, normal, unknown };
inline constexpr std::size_t outageClassCount = 4;

Term termOf(OutageClass kind);

/// The outage that `node` was in at `time` is of this class.
struct Reclassification {
    std::string node;
    Time time;
    OutageClass kind = OutageClass::unknown;
};

/// Outages that start within it are normal.
struct MaintenanceWindow {
    Period period;
    /// Empty for every node.
    std::vector<std::string> nodes;
};

/// From "n1@2026-03-01T04:05:06Z=normal; n2@...". The last for an outage counts. Throws if malformed.
std::vector<Reclassification> parseReclassifications(std::string_view text);
void setReclassifications(Settings& settings, const std::vector<Reclassification>& all);

/// From "2026-03-01T08:00/2026-03-01T14:00@n[1-4]; ...", where the nodes may be left out. Throws if
/// malformed.
std::vector<MaintenanceWindow> parseMaintenanceWindows(std::string_view text);
void setMaintenanceWindows(Settings& settings, const std::vector<MaintenanceWindow>& all);

/// Adds a window for the time and the nodes of a scope that has both ends.
void markMaintenance(Settings& settings, const Scope& scope, const Snapshot& snapshot);

} // namespace faultline
