#pragma once

#include "core/base/value.h"

namespace faultline::ingest {

/// A hardware event in the words of ipmitool's listing of a SEL, which signatures know.
struct SelEvent {
    /// Its type and its name: "Power Supply 2".
    std::string sensor;
    std::string event;
    /// The entry says that the condition has ended.
    bool ends = false;
};

/// Absent for a LogEntry that tells of no trouble with hardware, as of a login or a firmware update.
std::optional<SelEvent> selEventOf(const Value& entry);

/// The vendor's own part of an entry, for iLO.
const Value& hpeFieldsOf(const Value& entry);

} // namespace faultline::ingest
