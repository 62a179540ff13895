#pragma once

#include "core/ingest/format.h"

namespace faultline::ingest {

struct Switch {
    std::vector<std::string> nodes;
    std::vector<std::string> children;
    LineNumber line = 0;
};
using Switches = std::map<std::string, Switch>;

/// Leaf switches make the level "switch", their parents "switch2", and so on up. If a node is below several
/// switches of one level, as in a fat tree, those switches together are one group.
void placeUnderSwitches(Parse& file, const Switches& switches);

} // namespace faultline::ingest
