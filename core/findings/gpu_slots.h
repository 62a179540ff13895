#pragma once

#include "core/cluster/scope.h"
#include "core/findings/observation.h"
#include "core/logstore/log.h"

#include <map>

namespace faultline::findings {

/// A card that a source shows in a slot.
struct Sighting {
    Part slot;
    /// As it was printed. An adapter has its GUID for a serial.
    Gpu gpu;
    When when;
    Evidence evidence;
};

/// Calls `visit` with the attributes of each GPU that has a serial or a UUID, oldest first. Of an unbroken
/// run of one card in one slot, only the first and the last are visited.
void forEachListedGpu(const Snapshot& snapshot, const ScopeFilter& times,
                      const std::function<void(NodeId, Sighting)>& visit);

/// Which GPU was at which PCI address, and when, from the GPUs' attributes and from the driver's lines.
class GpuSlots {
public:
    GpuSlots() = default;
    GpuSlots(const Log& log, const ScopeFilter& times);

    /// By node, and oldest first.
    const std::map<NodeId, std::vector<Sighting>>& all() const { return sightings_; }
    /// Those that give only a GPU's index. Indices close up when a GPU is lost, so they show no replacement.
    const std::vector<std::pair<NodeId, Sighting>>& byIndex() const { return byIndex_; }
    /// One name for a GPU's slot, however a source spells it: its PCI address where the case tells, else its
    /// index.
    Part slotOf(NodeId node, const Part& part) const;
    /// The GPU that was in the slot then, among the sightings that give its serial or else its UUID. Null if
    /// it may have been fitted later.
    const Sighting* occupant(NodeId node, const Part& slot, const When& when,
                             std::string Gpu::* knownBy = &Gpu::serial) const;
    NodePart subjectOf(NodeId node, const Part& part, const When& when) const;

private:
    bool bootedBetween(NodeId node, const When& from, const When& to) const;
    void addLogged(const Log& log, const ScopeFilter& times);

    std::map<NodeId, std::vector<Sighting>> sightings_;
    std::vector<std::pair<NodeId, Sighting>> byIndex_;
    std::map<NodeId, std::vector<Time>> boots_;
};

/// The first PCI address in the text, as "0000:3b:00"; empty if there is none.
std::string pciAddressIn(std::string_view text);

} // namespace faultline::findings
