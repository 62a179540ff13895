#pragma once

#include "core/base/time.h"
#include "core/cluster/ids.h"

#include <optional>
#include <string>

namespace faultline {

/// A period in which a node was out of service, as the scheduler or a site's own table records it. A snapshot
/// sorts them by start and then node. Those of one node may overlap.
struct Downtime {
    enum class Kind : std::uint8_t {
        /// The node was lost or failed.
        down,
        /// Taken out by a person or a check while still up.
        drain,
        /// Planned: a reboot, maintenance, power saving.
        maintenance
    };
    enum class Origin : std::uint8_t { scheduler, table };

    NodeId node{};
    Time start;
    /// Missing if the node was still out, or the source does not say.
    std::optional<Time> end;
    Kind kind = Kind::down;
    Origin origin = Origin::scheduler;
    /// Free text.
    std::string cause;
    /// A table's own broad class, such as "Hardware".
    std::string category;
    Evidence evidence;
    /// The record says only that the node was back at `start`. It ends a downtime that an earlier file, such
    /// as a rotated log, left open. A snapshot applies these records and keeps none.
    bool isReturn = false;
};

} // namespace faultline
