// Sorts lines by node, and finds the periods in which the case's files would hold each node's lines.
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/features/failures/stray_dates.h"
#include "core/features/failures/survey_steps.h"

#include <map>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// An index into Log::files.
using FileAt = std::size_t;

/// A file continues the one before if it starts this soon after it. A missing daily file is a break.
constexpr Duration rotationSlack = 12h;
/// A file that holds no line for this long was not being written.
constexpr Duration longestQuietFile = std::chrono::days(90);

/// The lines of one node in one file, and the reports about it there.
struct Presence {
    FileAt file = 0;
    std::vector<DateRun> runs;

    Period period() const { return {runs.front().period.start, runs.back().period.end}; }
};

std::vector<Presence> presencesOf(const Log& log, std::span<const LogRow> rows) {
    std::map<FileAt, std::vector<DateRun>> ofFile;
    const Log::File* file = nullptr;
    std::vector<DateRun>* runs = nullptr;
    const auto times = log.clockTimes(rows);
    for (std::size_t line = 0; line < rows.size(); ++line) {
        const auto ordinal = log.ordinal(rows[line]);
        if (file == nullptr || !file->holds(ordinal)) {
            const auto at = log.fileAt(ordinal);
            file = &log.files[at];
            runs = &ofFile[at];
        }
        const DateRun own{{times[line], times[line]}, 1, ordinal, ordinal};
        if (!runs->empty() && own.period.start - runs->back().period.end <= longestGapInRun) {
            runs->back().add(own);
        } else {
            runs->push_back(own);
        }
    }
    return mapped(ofFile, [](auto& entry) { return Presence{entry.first, std::move(entry.second)}; });
}

/// The time that two thirds of `ends` reach.
Time usualEnd(std::vector<Time> ends) {
    const auto third = ends.begin() + (std::ssize(ends) / 3);
    std::ranges::nth_element(ends, third);
    return *third;
}

class CoverageFinder {
public:
    explicit CoverageFinder(Activity& activity)
        : activity_(&activity), log_(activity.log.get()), nodes_(activity.snapshot->nodeCount()),
          rows_(log_->rowsByNode(log_->rowsOnClock(),
                                 [&](const LineKind& kind) { return showsLife(*log_, kind); })),
          presences_(nodes_ + 1), files_(log_->files.size()) {}

    void run() {
        findPresences();
        dropStrays();
        measureFiles();
        activity_->cadences.resize(nodes_);
        for (std::size_t node = 0; node < nodes_; ++node) {
            activity_->cadences[node].rows = std::move(rows_[node]);
            cover(node);
        }
        findHeartbeats(*activity_);
        extendToRotatedFiles();
        extendOwnFiles();
        keepWithinPulls();
        for (auto& cadence : activity_->cadences) {
            closeWatch(cadence);
        }
    }

private:
    struct FileCoverage {
        std::vector<std::size_t> nodes;
        Periods stretches;
        /// The part of the file's time that counts as covered for all its nodes.
        Period common{Time::min(), Time::max()};
    };

    /// A report counts for the node that it names. A machine that wrote only reports was not watched.
    void findPresences() {
        std::vector<std::vector<LogRow>> reported(nodes_ + 1);
        for (const auto& report : activity_->reports) {
            reported[indexOf(report.node)].push_back(report.row);
        }
        parallelFor(nodes_ + 1, [&](std::size_t node) {
            auto rows = rows_[node].all();
            if (!reported[node].empty()) {
                std::erase_if(rows,
                              [&](LogRow row) { return std::ranges::binary_search(reported[node], row); });
                rows_[node] = RowList(rows);
            }
            std::span<const LogRow> own = rows;
            if (node < nodes_ &&
                std::ranges::all_of(own, [&](LogRow row) { return activity_->isReport(row); })) {
                own = {};
            }
            std::vector<LogRow> both;
            if (!reported[node].empty()) {
                std::ranges::merge(own, reported[node], std::back_inserter(both));
                own = both;
            }
            presences_[node] = presencesOf(*log_, own);
        });
    }

    /// The periods of stray dates in each file.
    std::vector<Periods> findStrays() const {
        std::vector<std::vector<DateRun>> ofFile(files_.size());
        std::vector<DateRun> all;
        for (const auto& presences : presences_) {
            for (const auto& [file, runs] : presences) {
                append(ofFile[file], runs);
                append(all, runs);
            }
        }
        const auto ofCase = farStrays(std::move(all));
        std::vector<Periods> strays;
        for (auto& runs : ofFile) {
            auto own = straysOfFile(std::move(runs));
            append(own, ofCase);
            strays.push_back(joined(std::move(own)));
        }
        return strays;
    }

    void dropStrays() {
        const auto strays = findStrays();
        const auto isStray = [&](LogRow row) {
            return holds(strays[log_->fileAt(log_->ordinal(row))], log_->clockTime(row));
        };
        for (std::size_t node = 0; node <= nodes_; ++node) {
            std::size_t dropped = 0;
            for (auto& presence : presences_[node]) {
                dropped += std::erase_if(presence.runs, [&](const DateRun& run) {
                    return holds(strays[presence.file], run.period.start);
                });
            }
            if (dropped > 0) {
                std::erase_if(presences_[node],
                              [](const Presence& presence) { return presence.runs.empty(); });
                auto rows = rows_[node].all();
                std::ranges::copy_if(rows, std::back_inserter(activity_->strays), isStray);
                std::erase_if(rows, isStray);
                rows_[node] = RowList(rows);
            }
        }
        std::ranges::sort(activity_->strays);
        std::erase_if(activity_->reports, [&](const Report& report) { return isStray(report.row); });
    }

    void measureFiles() {
        std::vector<std::vector<Time>> starts(files_.size());
        std::vector<std::vector<Time>> ends(files_.size());
        for (std::size_t node = 0; node <= nodes_; ++node) {
            for (const auto& presence : presences_[node]) {
                auto& file = files_[presence.file];
                std::ranges::transform(presence.runs, std::back_inserter(file.stretches), &DateRun::period);
                if (node < nodes_) {
                    file.nodes.push_back(node);
                    starts[presence.file].push_back(presence.period().start);
                    ends[presence.file].push_back(presence.period().end);
                    widen(activity_->span, presence.period());
                }
            }
        }
        // Where a file of many nodes goes on with the lines of only one, it does not cover the others.
        constexpr std::size_t manyNodes = 5;
        for (FileAt at = 0; at < files_.size(); ++at) {
            auto& file = files_[at];
            file.stretches = joined(std::move(file.stretches), longestQuietFile);
            if (file.nodes.size() >= manyNodes) {
                std::ranges::sort(starts[at]);
                std::ranges::sort(ends[at], std::greater());
                file.common = {starts[at][1], ends[at][1]};
            }
            if (isSchedulerLog(*activity_->snapshot, log_->files[at].source)) {
                append(activity_->schedulerLogs, file.stretches);
            }
        }
        activity_->schedulerLogs = joined(std::move(activity_->schedulerLogs), rotationSlack);
    }

    std::optional<FileAt> lastFileOf(std::size_t node) const {
        const auto last = std::ranges::max_element(presences_[node], {},
                                                   [](const Presence& each) { return each.period().end; });
        return last == presences_[node].end() ? std::nullopt : std::optional(last->file);
    }

    void cover(std::size_t node) {
        auto& cadence = activity_->cadences[node];
        for (const auto& presence : presences_[node]) {
            const auto& file = files_[presence.file];
            std::optional reach = presence.period();
            widen(reach, file.common);
            append(cadence.covered, within(file.stretches, *reach));
        }
        cadence.covered = joined(std::move(cadence.covered), rotationSlack);
        const auto last = lastFileOf(node);
        cadence.hasOwnFile = last && files_[*last].nodes.size() == 1;
    }

    static void extend(NodeCadence& cadence, Time until) {
        if (cadence.heartbeatPeriod) {
            cadence.covered.back().end = std::max(cadence.covered.back().end, until);
        }
    }

    /// A dead node is missing from the next rotated file, so it is covered as long as its file's others are.
    void extendToRotatedFiles() {
        std::map<FileAt, Time> untilOfFile;
        std::vector<std::pair<std::size_t, Time>> extensions;
        for (std::size_t node = 0; node < nodes_; ++node) {
            if (const auto& cadence = activity_->cadences[node];
                cadence.heartbeatPeriod && !cadence.hasOwnFile) {
                const auto [known, isNew] = untilOfFile.try_emplace(*lastFileOf(node));
                known->second = isNew ? usualEndIn(files_[known->first]) : known->second;
                extensions.emplace_back(node, known->second);
            }
        }
        for (const auto& [node, until] : extensions) {
            extend(activity_->cadences[node], until);
        }
    }

    Time usualEndIn(const FileCoverage& file) const {
        const auto end = std::min(file.common.end, file.stretches.back().end);
        std::vector<Time> ends;
        for (const auto node : file.nodes) {
            const auto& covered = activity_->cadences[node].covered;
            const auto stretch = std::ranges::lower_bound(covered, end, {}, &Period::end);
            ends.push_back(stretch != covered.end() && stretch->has(end) ? stretch->end : end);
        }
        return usualEnd(std::move(ends));
    }

    /// A node's own file ends when it dies, so it is covered as long as the other logs of that time last.
    void extendOwnFiles() {
        const auto all = mappedIfPresent(activity_->cadences, [](const NodeCadence& cadence) {
            return cadence.covered.empty() ? std::nullopt : std::optional(cadence.covered.back());
        });
        const auto times = joined(all);
        const auto timeOf = [&](const Period& stretch) {
            return static_cast<std::size_t>(std::ranges::lower_bound(times, stretch.end, {}, &Period::end) -
                                            times.begin());
        };
        std::vector<std::vector<Time>> ends(times.size());
        std::ranges::for_each(all,
                              [&](const Period& stretch) { ends[timeOf(stretch)].push_back(stretch.end); });
        const auto usualEnds = mapped(ends, usualEnd);
        for (auto& cadence : activity_->cadences) {
            if (cadence.hasOwnFile) {
                extend(cadence, usualEnds[timeOf(cadence.covered.back())]);
            }
        }
    }

    /// A node whose lines were all pulled is covered only while they were asked for. Its silence between two
    /// pulls is no outage.
    void keepWithinPulls() {
        const auto& snapshot = *activity_->snapshot;
        const auto pullOf = [&](FileAt file) -> const std::optional<Pulled>& {
            return snapshot.source(log_->files[file].source).provenance.pulled;
        };
        Periods ofAll;
        std::vector<Periods> ofNode(nodes_);
        for (FileAt file = 0; file < files_.size(); ++file) {
            const auto& pull = pullOf(file);
            if (pull && pull->slice.nodes.empty()) {
                ofAll.push_back(pull->slice.span);
            }
            for (const auto& name : pull ? std::span(pull->slice.nodes) : std::span<const std::string>()) {
                if (const auto node = snapshot.findNode(name)) {
                    ofNode[indexOf(*node)].push_back(pull->slice.span);
                }
            }
        }
        for (std::size_t node = 0; node < nodes_; ++node) {
            auto& covered = activity_->cadences[node].covered;
            append(ofNode[node], ofAll);
            if (!ofNode[node].empty() && std::ranges::all_of(presences_[node], [&](const Presence& each) {
                    return pullOf(each.file).has_value();
                })) {
                covered = without(covered, without(covered, joined(std::move(ofNode[node]), 1s)));
            }
        }
    }

    /// Sets `watched`. A node with a heartbeat logs as soon as it exists, so it starts at its first line.
    void closeWatch(NodeCadence& cadence) const {
        if (cadence.rows.empty()) {
            return;
        }
        const auto last = log_->clockTime(cadence.rows.back());
        cadence.watched = {log_->clockTime(cadence.rows[0]),
                           cadence.covered.empty() ? last : std::max(last, cadence.covered.back().end)};
        if (cadence.heartbeatPeriod) {
            cadence.covered = within(cadence.covered, cadence.watched);
        }
    }

    Activity* activity_;
    const Log* log_;
    std::size_t nodes_;
    /// Indexed by NodeId, and then those that name no node.
    std::vector<RowList> rows_;
    std::vector<std::vector<Presence>> presences_;
    std::vector<FileCoverage> files_;
};

} // namespace

bool isSchedulerLog(const Snapshot& snapshot, SourceId source) {
    return snapshot.source(source).format == "slurmctld";
}

void findCoverage(Activity& activity) {
    CoverageFinder(activity).run();
}

} // namespace faultline::failures
