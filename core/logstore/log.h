#pragma once

#include "core/base/period.h"
#include "core/base/ranges.h"
#include "core/base/text_list.h"
#include "core/cluster/signature.h"
#include "core/logstore/row_ranges.h"
#include "core/logstore/templates/shape.h"

#include <array>
#include <functional>
#include <memory>
#include <ranges>
#include <span>

namespace faultline {

struct ClockSettings;
struct LogPart;

/// The commonest template has the lowest id.
enum class TemplateId : std::uint32_t {};
using SignaturesPtr = std::shared_ptr<const std::vector<Signature>>;

/// What lines with the same shape, severity and signature have in common. A log has few kinds and many rows,
/// so work that depends only on the kind is done once for each: see Log::perKind().
struct LineKind {
    TemplateId phrase{};
    /// An index into Log::shapes.
    std::uint32_t shape = 0;
    /// Null unless a signature recognises the line.
    const Signature* signature = nullptr;
    Severity severity = Severity::info;
    /// The line has no timestamp: it continues the previous message, and has its time, node and shape.
    bool continues = false;
    /// A job printed it. Such a line is often a witness's, so it shows neither a fault nor the health of its
    /// node.
    bool isJobOutput = false;

    /// Only failed jobs' output tends to be collected, so its lines would seem to foretell every failure.
    bool isMessageOfSystem() const { return !continues && !isJobOutput; }
};

struct LogTemplate {
    /// In the form of a shape. It points into Log::shapes or Log::renderedTemplates.
    std::string_view shape;
    std::uint32_t lines = 0;
    /// The worst among its lines.
    Severity severity = Severity::debug;
    const Signature* signature = nullptr;

    /// With <*> for each part that varies.
    std::string text() const { return templates::textOf(shape); }
};

/// Every line of every log in a case, on one clock. It never changes once loaded, so threads share it.
///
/// Rows are in order of time; lines with equal times keep the order of their files. Lines that are off the
/// clock, such as those of a dmesg that gives only the uptime, come last. A line that several files hold has
/// one row.
class Log {
public:
    /// A log with no lines. loadLog() makes one with lines.
    explicit Log(std::shared_ptr<const Snapshot> of) : snapshot(std::move(of)) {}

    std::shared_ptr<const Snapshot> snapshot;
    std::vector<LineKind> kinds;
    /// Each is a program, a tab, and a message with its numbers masked. Sorted, without repeats.
    TextList shapes;
    std::vector<LogTemplate> templates;
    /// The templates that are not just one of the shapes.
    TextList renderedTemplates;
    /// What `kinds` point into.
    SignaturesPtr signatures;
    /// The nodes that have lines, in the order of the topology.
    std::vector<NodeId> nodesInOrder;

    struct File {
        SourceId source{};
        Ordinal firstOrdinal = 0;
        std::uint32_t lines = 0;

        bool holds(Ordinal ordinal) const { return ordinal - firstOrdinal < lines; }
    };
    std::vector<File> files;
    /// What the user should know about clocks and overlaps, such as a shift that is in force.
    std::vector<Remark> remarks;

    // Counts. A template has its own.
    LogRow size() const { return static_cast<LogRow>(storage_.nodes.size()); }
    bool empty() const { return size() == 0; }
    /// The lines of all files: more than size() where files overlap.
    Ordinal ordinalCount() const {
        return files.empty() ? 0 : files.back().firstOrdinal + files.back().lines;
    }
    std::vector<std::uint64_t> linesPerKind() const;
    /// Those that no job printed.
    std::uint64_t systemLines() const;
    /// Indexed by NodeId, with the lines that name no node last.
    std::vector<std::size_t> linesPerNode() const;
    /// From the first line on the clock to the last. Absent if there is none.
    std::optional<Period> period() const;

    // The fields of a row.
    std::optional<Time> time(LogRow row) const {
        return row < storage_.rowsOnClock ? std::optional(clockTime(row)) : std::nullopt;
    }
    /// The row must be on the clock.
    Time clockTime(LogRow row) const { return timeFromMicros(storage_.times[row]); }
    /// noNode where the line names none.
    NodeId node(LogRow row) const { return LogStorage::nodeOf(storage_.nodes[row]); }
    /// An index into `kinds`, and into the result of perKind().
    std::uint32_t kindIndex(LogRow row) const { return static_cast<std::uint32_t>(storage_.kinds[row]); }
    const LineKind& kind(LogRow row) const { return kinds[kindIndex(row)]; }
    std::string_view shape(LogRow row) const { return shapes[kind(row).shape]; }
    Ordinal ordinal(LogRow row) const { return static_cast<Ordinal>(storage_.ordinals[row]); }
    Evidence evidence(LogRow row) const { return evidenceAt(ordinal(row)); }
    /// For rows that lie far apart in memory, it is far quicker to fetch all at once than each as it is
    /// needed.
    std::vector<Time> clockTimes(std::span<const LogRow> rows) const;
    std::vector<std::uint32_t> kindIndexes(std::span<const LogRow> rows) const;
    /// When the line first came into the case, in any file.
    Time importedAt(LogRow row) const;
    /// The lines as in their files, with line ends. Each call may unpack their blocks again, so ask for many.
    std::vector<std::string> rawLines(std::span<const LogRow> rows) const;

    // Scans. Each gives rows in ascending order.
    RowRange rows() const { return {0, size()}; }
    RowRange rowsOnClock() const { return {0, storage_.rowsOnClock}; }
    RowRange rowsOffClock() const { return {rowsOnClock().last, size()}; }
    /// Both ends count. With neither, it is every row; with either, none that is off the clock.
    RowRange between(std::optional<Time> since, std::optional<Time> until) const;
    /// Those of `rows` that lie in the period. `rows` must be in ascending order and on the clock.
    std::span<const LogRow> within(std::span<const LogRow> rows, const Period& period) const;
    /// The same, or only the last `most` of them.
    std::vector<LogRow> within(const RowList& rows, const Period& period, std::size_t most = SIZE_MAX) const;
    /// The rows that have a signature and start a message.
    std::span<const LogRow> knownRows() const { return storage_.knownRows; }
    std::span<const LogRow> knownRows(RowRange range) const;
    /// Calls `isWanted` once for each kind, and reads no row if it wants none.
    std::vector<LogRow> rowsOfKinds(RowRange range,
                                    const std::function<bool(const LineKind&)>& isWanted) const;
    /// The same for each node, by NodeId. One more list holds the rows that name no node.
    std::vector<RowList> rowsByNode(RowRange range,
                                    const std::function<bool(const LineKind&)>& isWanted) const;
    /// The range, cut into blocks.
    auto blocks(RowRange range) const {
        static constexpr auto most = RowBlock::mostRows;
        const auto first = range.first / most;
        return std::views::iota(first, range.size() == 0 ? first : ((range.last - 1) / most) + 1) |
               std::views::transform([this, range](LogRow block) {
                   const auto start = block * most;
                   return RowBlock({std::max(start, range.first), start + std::min(most, range.last - start)},
                                   storage_);
               });
    }
    /// The result of `compute` for each kind, to be looked up with kindIndex().
    auto perKind(auto compute) const { return mapped(kinds, compute); }

    // Between rows and files.
    /// An index into `files`.
    std::uint32_t fileAt(Ordinal ordinal) const;
    Evidence evidenceAt(Ordinal ordinal) const;
    /// Absent unless the place is a line of a log and, where files overlap, the copy that has the row.
    std::optional<LogRow> rowAt(Evidence place) const;
    /// A bit for each ordinal, set for the lines of the wanted files, also where another file's copy has the
    /// row.
    std::vector<std::uint64_t> ordinalsIn(const std::function<bool(const Source&)>& isWanted) const;
    /// Puts rows in the order of their files, in which text is quickest to read.
    void sortInFileOrder(std::vector<LogRow>& rows) const;

    /// A log of some rows on the clock, with only their kinds and shapes, and with the node ids of `other`.
    /// It has no templates, known rows or `nodesInOrder`.
    Log excerpt(RowRange range, std::shared_ptr<const Snapshot> other) const;

private:
    friend Log loadLog(store::CaseFile& file, std::shared_ptr<const Snapshot> snapshot,
                       const ClockSettings& clocks, const SignaturesPtr& signatures, const LogPart& part);
    friend class LogSearch;

    LogStorage storage_;
};

} // namespace faultline
