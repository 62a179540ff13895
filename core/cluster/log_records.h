#pragma once

#include "core/base/text_list.h"
#include "core/cluster/ids.h"
#include "core/cluster/process_label.h"
#include "core/cluster/signature.h"

// A log as it is stored: what each line itself says, before clock settings, aliases and signatures apply.
namespace faultline {

/// The node of a line that names none, such as a line of slurmctld.log.
inline constexpr NodeId noNode{UINT32_MAX};

/// The program in the shapes of a job's lines. No syslog tag is spelt so.
inline constexpr std::string_view jobOutputProgram = "(job)";

/// A line's time as it was written. The values of Kind are stored in cases.
struct Stamp {
    enum class Kind : std::uint8_t {
        /// A message that has no time.
        none,
        /// The line continues the message before it.
        continues,
        /// A message of a job's that has no time of its own. It takes that of the last message with one, or
        /// else of the first.
        nearby,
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

    static constexpr bool hasTime(Kind kind) { return kind > Kind::nearby; }
};

/// A block of consecutive lines of one file.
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

/// The shapes of one file, as a case gives them back.
struct LogShapes {
    TextList texts;
    /// One for each text.
    std::vector<std::optional<Severity>> severities;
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
    /// The entries of `hosts` that stand for a task or a rank, whose node a snapshot looks up.
    std::vector<std::pair<std::size_t, ProcessLabel>> processes = {};
    /// In a snapshot: a job wrote it, so it tells nothing of the state of the nodes that it names.
    bool isJobOutput = false;
};

/// Another name for a node, such as its address or that of its InfiniBand port.
struct Alias {
    std::string name;
    std::string node;
    Evidence evidence;
};

} // namespace faultline
