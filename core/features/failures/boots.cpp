#include "core/base/text.h"
#include "core/features/failures/survey_steps.h"
#include "core/logstore/templates/shape.h"

#include <map>
#include <set>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;
using Marks = Signature::Marks;

/// The longest time from a boot's first line to its last.
constexpr Duration longestBoot = 5min;
/// A restart causes a silence of at least this long.
constexpr Duration shortestRestart = 15s;

/// One node's lines, indexed from 0.
class OwnLines {
public:
    OwnLines(const Activity& activity, const NodeCadence& cadence)
        : activity_(&activity), cadence_(&cadence), rows_(cadence.rows.all()),
          kinds_(activity.log->kindIndexes(rows_)),
          times_(cadence.heartbeatPeriod ? activity.log->clockTimes(rows_) : std::vector<Time>()) {}

    std::size_t size() const { return rows_.size(); }
    LogRow row(std::size_t at) const { return rows_[at]; }
    Time time(std::size_t at) const {
        return times_.empty() ? activity_->log->clockTime(rows_[at]) : times_[at];
    }
    TemplateId phrase(std::size_t at) const { return kind(at).phrase; }
    Duration gapBefore(std::size_t at) const { return time(at) - time(at - 1); }
    bool marks(std::size_t at, Marks step) const {
        return kind(at).signature != nullptr && kind(at).signature->marks == step;
    }
    bool overdue(std::size_t at) const {
        return cadence_->heartbeatPeriod && cadence_->isOverdue(gapBefore(at));
    }
    bool looksLikeBoot(std::size_t at) const {
        const auto role = activity_->roles[indexOf(phrase(at))];
        return role == TemplateRole::boot || role == TemplateRole::likelyBoot || marks(at, Marks::boot);
    }
    /// The index after the lines that come within `reach` of line `at`.
    std::size_t endOfBurst(std::size_t at, Duration reach) const {
        auto end = at + 1;
        while (end < size() && time(end) - time(at) <= reach) {
            ++end;
        }
        return end;
    }
    /// Whether the node may have been down before this line, for a reason other than the line itself.
    bool followsBreak(std::size_t at) const {
        return overdue(at) || (gapBefore(at) >= 1min && marks(at - 1, Marks::shutdown));
    }

    /// The first line of the boot that `marker` shows, no earlier than `floor`: a boot's first lines may come
    /// before any that is known.
    std::optional<std::size_t> startOfBoot(std::size_t marker, std::size_t floor) const {
        std::optional<std::size_t> longest;
        for (auto at = marker; at >= floor && time(marker) - time(at) <= longestBoot; --at) {
            if (followsBreak(at)) {
                return at;
            }
            // Once a gap of a minute is found, a quiet node's longer ordinary gap before it must not win.
            const bool settled = longest && gapBefore(*longest) >= 1min;
            if (!settled && gapBefore(at) >= (longest ? gapBefore(*longest) : shortestRestart)) {
                longest = at;
            }
            if (marks(at - 1, Marks::shutdown) || marks(at - 1, Marks::crash)) {
                break;
            }
        }
        return longest;
    }

    /// Whether a boot is certain. A line that only often comes at a boot needs a second sign.
    bool provesBoot(std::size_t marker, std::size_t start) const {
        const auto end = endOfBurst(marker, 2min);
        for (auto at = marker; at < end; ++at) {
            if (marks(at, Marks::boot) || activity_->role(row(at)) == TemplateRole::boot ||
                (looksLikeBoot(at) && phrase(at) != phrase(marker))) {
                return true;
            }
        }
        return followsBreak(start);
    }

    /// The index after the boot that `marker` opens. The boot ends early at a sign of the next one.
    std::size_t endOfBoot(std::size_t marker) const {
        const auto end = endOfBurst(marker, 2 * longestBoot);
        for (auto at = marker + 1; at < end; ++at) {
            if (marks(at, Marks::shutdown) || marks(at, Marks::crash) ||
                (phrase(at) == phrase(marker) && time(at) - time(marker) >= 1min)) {
                return at;
            }
        }
        return end;
    }

private:
    const LineKind& kind(std::size_t at) const { return activity_->log->kinds[kinds_[at]]; }

    const Activity* activity_;
    const NodeCadence* cadence_;
    std::vector<LogRow> rows_;
    std::vector<std::uint32_t> kinds_;
    /// Empty for a node without a heartbeat, since only the few around its boots are needed.
    std::vector<Time> times_;
};

struct BootTally {
    std::size_t lines = 0;
    /// The number of breaks in logging after which the template came.
    std::size_t afterBreaks = 0;
    /// From the first of those breaks to the last.
    Period seen{Time::max(), Time::min()};
};

bool reportsError(const Log& log, LogRow row) {
    return log.kind(row).severity >= Severity::warning ||
           containsAny(lower(templates::messageOf(log.shape(row))),
                       {"error", "fail", "fatal", "timeout", "timed out", "call trace"});
}

/// The templates in the minute after a break that may belong to a boot. If the kernel reports an error, all
/// its lines are left out, since its registers and traces also come only after breaks.
std::set<TemplateId> firstTemplates(const OwnLines& lines, std::size_t first, const Log& log) {
    std::set<TemplateId> ofKernel;
    std::set<TemplateId> found;
    bool kernelErred = false;
    // Each line counts once, however many breaks are near it.
    for (auto at = first, end = lines.endOfBurst(first, 1min);
         at < end && (at == first || !lines.followsBreak(at)); ++at) {
        const auto program = templates::programOf(log.shape(lines.row(at)));
        const bool isKernels = program.empty() || program == "kernel";
        if (reportsError(log, lines.row(at))) {
            kernelErred = kernelErred || isKernels;
        } else {
            (isKernels ? ofKernel : found).insert(lines.phrase(at));
        }
    }
    if (!kernelErred) {
        found.merge(ofKernel);
    }
    return found;
}

void tallyFirstLines(const OwnLines& lines, const Log& log, std::vector<BootTally>& tallies) {
    for (std::size_t at = 0; at < lines.size(); ++at) {
        ++tallies[indexOf(lines.phrase(at))].lines;
    }
    for (std::size_t at = 1; at < lines.size(); ++at) {
        if (!lines.followsBreak(at)) {
            continue;
        }
        // If a signature shows this boot there is nothing to learn, and a learnt line could only mislead.
        bool known = false;
        for (auto each = at, end = lines.endOfBurst(at, longestBoot); each < end; ++each) {
            known = known || lines.marks(each, Marks::boot);
        }
        for (const auto phrase : known ? std::set<TemplateId>() : firstTemplates(lines, at, log)) {
            auto& tally = tallies[indexOf(phrase)];
            ++tally.afterBreaks;
            tally.seen = {std::min(tally.seen.start, lines.time(at)),
                          std::max(tally.seen.end, lines.time(at))};
        }
    }
}

} // namespace

void learnBoots(Activity& activity) {
    const auto& log = *activity.log;
    std::vector<BootTally> tallies(log.templates.size());
    double nodeDays = 0;
    for (const auto& cadence : activity.cadences) {
        if (cadence.heartbeatPeriod) {
            tallyFirstLines(OwnLines(activity, cadence), log, tallies);
            nodeDays += std::max(6.0, secondsIn(cadence.covered) / 86400);
        }
    }
    for (const auto& kind : log.kinds) {
        const auto& tally = tallies[indexOf(kind.phrase)];
        // A daily cron job may also end the night's silence, but it comes more often than nodes boot.
        if (tally.afterBreaks < 3 || tally.afterBreaks * 5 < tally.lines * 2 ||
            static_cast<double>(tally.lines) > nodeDays * 0.8) {
            continue;
        }
        // Lines that all nodes write when the collector returns are no boot, or a gap would be a power cut.
        const auto program = lower(templates::programOf(log.shapes[kind.shape]));
        if (!contains(program, "syslog") && (tally.seen.length() > 3h || program == "kernel")) {
            activity.roles[indexOf(kind.phrase)] =
                tally.afterBreaks * 10 >= tally.lines * 7 ? TemplateRole::boot : TemplateRole::likelyBoot;
        }
    }
}

std::vector<Pause> findPauses(const Activity& activity, NodeId node) {
    const auto& cadence = activity.cadence(node);
    const OwnLines lines(activity, cadence);
    std::map<std::size_t, LogRow> boots;
    for (std::size_t at = 0, floor = 1; at < lines.size();) {
        if (!lines.looksLikeBoot(at)) {
            ++at;
            continue;
        }
        // A log that opens with a boot does not say when the node went down, so that is no outage.
        const auto start = lines.startOfBoot(at, floor);
        if (start && lines.provesBoot(at, *start)) {
            boots[*start] = lines.row(at);
        } else if (at > 0 && !lines.marks(at, Marks::boot)) {
            ++at;
            continue;
        }
        floor = at + 1;
        at = lines.endOfBoot(at);
    }

    std::vector<Pause> pauses;
    auto boot = boots.begin();
    for (std::size_t at = 1; at < lines.size(); ++at) {
        const bool booted = boot != boots.end() && boot->first == at;
        if (booted || lines.overdue(at)) {
            pauses.push_back({node,
                              {lines.time(at - 1), lines.time(at)},
                              lines.row(at - 1),
                              lines.row(at),
                              booted ? std::optional(boot++->second) : std::nullopt});
        }
    }
    if (const auto last = lines.size() - 1;
        cadence.heartbeatPeriod && cadence.isOverdue(cadence.watched.end - lines.time(last))) {
        pauses.push_back({node, {lines.time(last), cadence.watched.end}, lines.row(last)});
    }
    return pauses;
}

} // namespace faultline::failures
