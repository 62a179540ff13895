#pragma once

#include "core/features/feature.h"
#include "core/features/parts/parts.h"

namespace faultline::parts {

extern const Feature feature;

/// Of the time that the request judges, and of all the nodes.
PartsPtr partsFor(const Request& request);

/// Whether a file gives a serial or a version, and says of which node.
bool describesNodes(const Snapshot& snapshot);

} // namespace faultline::parts
