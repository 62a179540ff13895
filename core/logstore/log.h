#pragma once

#include "core/cluster/signature.h"
#include "core/cluster/snapshot.h"

#include <memory>
#include <span>

namespace faultline {

/// A line's place among all the lines of a case, by time. Like the other ids, it changes with each snapshot.
using LogRow = std::uint32_t;
/// Counted from the commonest template.
enum class TemplateId : std::uint32_t {};

/// What all the lines of one shape have in common.
struct LineKind {
    TemplateId phrase{};
    /// Its place in Log::shapes.
    std::uint32_t shape = 0;
    /// Null unless the line is a known one.
    const Signature* signature = nullptr;
    Severity severity = Severity::info;
    /// The line has no time of its own: it goes on with the message before, whose time, node and kind it has.
    bool continues = false;
};

struct LogTemplate {
    /// With <*> for each part that varies.
    std::string text;
    /// The worst among its lines.
    Severity severity = Severity::debug;
    const Signature* signature = nullptr;
};

/// Rows from `first` up to, and without, `last`.
struct RowRange {
    LogRow first = 0;
    LogRow last = 0;

    std::size_t size() const { return last - first; }
};

/// Every line of every log in a case, on one clock, as columns. It never changes, so threads share it.
///
/// Rows are in order of time; lines of one moment keep the order of their files. Lines that are off the
/// clock, such as those of a dmesg that gives only the uptime, come last. A line that several files hold has
/// one row.
struct Log {
    std::shared_ptr<const Snapshot> snapshot;

    /// Only for the rows on the clock, so it may be shorter than the other columns.
    std::vector<Time> times;
    /// noNode where a line names none.
    std::vector<NodeId> nodes;
    /// Places in `kinds`.
    std::vector<std::uint32_t> kindOfRow;
    /// Each row's place if the files were read one after another.
    std::vector<std::uint32_t> ordinals;

    std::vector<LineKind> kinds;
    /// Each is a program, a tab, and a message with its numbers masked. Sorted, without repeats.
    std::vector<std::string> shapes;
    std::vector<LogTemplate> templates;
    /// What `kinds` point into.
    std::shared_ptr<const std::vector<Signature>> signatures;
    /// The rows that have a signature and start a message, in order.
    std::vector<LogRow> knownRows;
    /// The nodes that have lines, in the order of the topology.
    std::vector<NodeId> nodesInOrder;

    struct File {
        SourceId source{};
        std::uint32_t firstOrdinal = 0;
        std::uint32_t lines = 0;
    };
    std::vector<File> files;
    /// Lines that count here, and that another file holds too.
    struct Repeat {
        std::uint32_t firstOrdinal = 0;
        std::uint32_t lastOrdinal = 0;
        SourceId other{};
    };
    std::vector<Repeat> repeats;
    /// What the user should know of the clock, such as a shift that is in force.
    std::vector<Remark> remarks;

    LogRow size() const { return static_cast<LogRow>(nodes.size()); }
    bool empty() const { return nodes.empty(); }
    /// More than size() where files overlap.
    std::uint32_t ordinalCount() const {
        return files.empty() ? 0 : files.back().firstOrdinal + files.back().lines;
    }
    std::optional<Time> time(LogRow row) const {
        return row < times.size() ? std::optional(times[row]) : std::nullopt;
    }
    const LineKind& kind(LogRow row) const { return kinds[kindOfRow[row]]; }
    /// Both ends count. With neither, it is every row; with either, none that is off the clock.
    RowRange between(std::optional<Time> since, std::optional<Time> until) const;

    Evidence evidence(LogRow row) const;
    /// When the line first came into the case, in any file.
    Time importedAt(LogRow row) const;
    /// Absent unless the place is a line of a log, and the copy of it that counts.
    std::optional<LogRow> rowAt(Evidence place) const;
    /// The lines as they stood, with their line ends. Each stored chunk is unpacked once, so ask for many.
    std::vector<std::string> rawLines(std::span<const LogRow> rows) const;
};

} // namespace faultline
