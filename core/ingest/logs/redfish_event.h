#pragma once

#include "core/base/value.h"

namespace faultline::ingest {

/// A hardware event, worded as in ipmitool's listing of a SEL, which the signatures match.
struct SelEvent {
    /// Its type and its name: "Power Supply 2".
    std::string sensor;
    std::string event;
    /// The entry says that the condition has ended.
    bool ends = false;
};

/// Absent for a LogEntry that is not about a hardware problem, such as a login or a firmware update.
std::optional<SelEvent> selEventOf(const Value& entry);

/// The OEM fields of an entry from HPE's iLO.
const Value& hpeFieldsOf(const Value& entry);

} // namespace faultline::ingest
