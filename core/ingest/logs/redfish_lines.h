#pragma once

#include <string>
#include <string_view>

namespace faultline::ingest {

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
