#pragma once

#include "core/cluster/ids.h"
#include "core/cluster/signature.h"

// A log as it is stored: what each line itself says, before clock settings, aliases and signatures apply.
namespace faultline {

/// The node of a line that names none, such as a line of slurmctld.log.
inline constexpr NodeId noNode{UINT32_MAX};

/// A line's time as it was written. The values of Kind are stored in cases.
struct Stamp {
    enum class Kind : std::uint8_t {
        /// A message that has no time.
        none,
        /// The line continues the message before it.
        continues,
        /// Since 1970.
        utc,
        /// Since 1970 on a wall clock, in a zone that the line does not name.
        wall,
        /// Since New Year on a wall clock, as if it were a leap year.
        yearless,
        /// Since the node booted.
        uptime,
        /// Since the message before.
        relative
    };
    Kind kind = Kind::none;
    std::int64_t micros = 0;
};

/// A block of some thousands of consecutive lines of one file.
struct LogColumns {
    std::vector<Stamp::Kind> kinds;
    std::vector<std::int64_t> stamps;
    /// Indexes into the file's own lists of hosts and shapes.
    std::vector<std::uint32_t> hosts;
    std::vector<std::uint32_t> shapes;
};

struct LogShape {
    std::string text;
    /// Absent where the line states none.
    std::optional<Severity> severity;
};

/// One file of a log.
struct LogFile {
    SourceId source{};
    /// The first entry is the node of the lines that name no host, and may be noNode.
    std::vector<NodeId> hosts;
    /// The year of its first line without a year; 0 if every line has one.
    int year = 0;
    /// The range of the lines that have a date, ignoring the time zone.
    std::optional<Time> earliest;
    std::optional<Time> latest;
};

/// Another name for a node, such as its address or that of its InfiniBand port.
struct Alias {
    std::string name;
    std::string node;
    Evidence evidence;
};

} // namespace faultline
