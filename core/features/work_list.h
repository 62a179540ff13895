#pragma once

#include "core/cluster/snapshot.h"
#include "core/findings/note.h"
#include "core/present/table.h"

namespace faultline {

/// Something for a technician to do to a card, a slot, a cable or a switch.
struct WorkItem {
    NodeAction action = NodeAction::monitor;
    /// noNode for a switch or a trunk.
    NodeId node = noNode;
    /// The node or the switch.
    Phrase place;
    /// A slot, or a port with the far end of its cable.
    Phrase port;
    std::string serial;
    std::string problem;
    Phrase advice;
    /// What the Hardware page calls it.
    std::string key;
};

/// The strongest action first, and then rack by rack, as a technician walks.
void sortWork(std::vector<WorkItem>& items, const Snapshot& snapshot);
Table workTable(std::span<const WorkItem> items, const Snapshot& snapshot);

} // namespace faultline
