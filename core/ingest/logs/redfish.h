#pragma once

#include "core/base/value.h"

#include <string>
#include <string_view>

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

inline constexpr std::string_view redfishEmptyRemark = "-- No entries --";
/// The next page's URL follows this text.
inline constexpr std::string_view redfishPagingRemark =
    "-- the log goes on in another page, which this file lacks: ";

/// Converts pages of a LogEntryCollection, or single entries, to a line an entry, oldest first. An entry
/// about hardware takes the form of a SEL's. A problem with the JSON itself becomes a last line.
///   ID | TIME | SEVERITY | SENSOR | EVENT | Asserted | MESSAGE
///   ID | TIME | SEVERITY | MESSAGE
///   -- REMARK --
/// Where pdsh or clush names the hosts, each line starts with "HOST: ".
std::string redfishAsLines(std::string_view json);

} // namespace faultline::ingest
