#pragma once

#include "core/ingest/format.h"

namespace faultline::ingest::fabric {

/// Gives the hosts of a dump their places under its switches.
void placeHosts(Parse& file, const FabricListing& listing);

} // namespace faultline::ingest::fabric
