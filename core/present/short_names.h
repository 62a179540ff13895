#pragma once

#include "core/base/phrase.h"
#include "core/cluster/snapshot.h"

namespace faultline {

/// With each host that ends in a UUID cut after the UUID's first part, unless another node starts the same.
Phrase withShortNames(const Phrase& phrase, const Snapshot& snapshot);

/// As Snapshot::findNode(), also for a name that was cut so.
std::optional<NodeId> findShownNode(const Snapshot& snapshot, std::string_view name);

} // namespace faultline
