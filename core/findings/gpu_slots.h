#pragma once

#include "core/cluster/scope.h"
#include "core/findings/observation.h"
#include "core/logstore/log.h"

#include <map>

namespace faultline::findings {

/// Which GPU was in which slot, and when, from the GPUs' attributes and from the driver's lines.
class GpuSlots {
public:
    struct Sighting {
        Part slot;
        /// As it was printed.
        Gpu gpu;
        When when;
        Evidence evidence;
    };

    GpuSlots() = default;
    GpuSlots(const Log& log, const ScopeFilter& times);

    /// By node, and oldest first.
    const std::map<NodeId, std::vector<Sighting>>& all() const { return sightings_; }
    /// One name for a GPU's slot, however a source spells it: its PCI address where the case tells, else its
    /// index.
    Part slotOf(NodeId node, const Part& part) const;
    /// The GPU that was in the slot then, among the sightings that give its serial or else its UUID. Null if
    /// it may have been fitted later.
    const Sighting* occupant(NodeId node, const Part& slot, const When& when,
                             std::string Gpu::* knownBy = &Gpu::serial) const;
    NodePart subjectOf(NodeId node, const Part& part, const When& when) const;

private:
    void addListed(const Snapshot& snapshot, const ScopeFilter& times);
    void addLogged(const Log& log, const ScopeFilter& times);

    std::map<NodeId, std::vector<Sighting>> sightings_;
    std::map<NodeId, std::vector<Time>> boots_;
};

/// The first PCI address in the text, as "0000:3b:00"; empty if there is none.
std::string pciAddressIn(std::string_view text);

} // namespace faultline::findings
