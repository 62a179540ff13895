#pragma once

#include "core/features/fabric/judgement.h"

// What people call the parts of a fabric, and what a technician does about each.
namespace faultline::fabric {

/// "gpu06 mlx5_0", or "leaf2".
Phrase nameOf(const Fabric& fabric, const Device& device);
/// "leaf2 port 2". An adapter's first port goes without saying.
Phrase nameOf(const Fabric& fabric, End end);
/// "gpu06 mlx5_0 – leaf2 port 2".
Phrase nameOf(const Fabric& fabric, const Cable& cable);

/// These name a cable and a switch for the Hardware page, in a way that outlives the snapshot.
std::string keyOfCable(const Fabric& fabric, CableAt cable);
std::string keyOfSwitch(const Fabric& fabric, DeviceAt device);

/// Each is a sentence or two.
std::string_view adviceForCable(const Reason& reason);
std::string_view adviceForSwitch(const Reason& reason);

/// The sentences of the reasons, one after the other.
Phrase textOf(std::span<const Reason> reasons);

} // namespace faultline::fabric
