#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/failures/survey_steps.h"

#include <map>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// When each node was down, or had only just come back.
class DownPeriods {
public:
    explicit DownPeriods(const Activity& activity) : ofNode_(activity.cadences.size()) {
        for (const auto& pause : activity.pauses) {
            if (couldBeOutage(activity, pause)) {
                add(pause.node, pause.period);
            }
        }
        for (const auto& record : activity.snapshot->records().downtimes) {
            add(record.node, {record.start, record.end.value_or(record.start + 6h)});
        }
    }

    bool has(NodeId node, Time time) const {
        return std::ranges::any_of(ofNode_[indexOf(node)],
                                   [&](const Period& period) { return period.has(time); });
    }

private:
    void add(NodeId node, const Period& period) {
        ofNode_[indexOf(node)].push_back({period.start - 5min, period.end + 15min});
    }

    std::vector<std::vector<Period>> ofNode_;
};

/// How often some lines name a node while it is up, and while it is down.
struct MentionCounts {
    std::size_t up = 0;
    std::size_t down = 0;

    void count(bool isDown) { ++(isDown ? down : up); }
    bool areRoutine() const { return up >= 3 && up > down; }
};

/// An even sample of the lines of each template that named a node while it was down. Sorted.
std::vector<LogRow> sampleOfMentions(const Activity& activity, const DownPeriods& downPeriods) {
    constexpr std::size_t mostOfEach = 100;
    const auto& log = *activity.log;
    std::vector<bool> namesDownNode(log.templates.size());
    for (const auto& pause : activity.pauses) {
        for (const auto& [node, row] : pause.mentions) {
            if (downPeriods.has(node, log.clockTime(row))) {
                namesDownNode[indexOf(log.kind(row).phrase)] = true;
            }
        }
    }
    std::map<TemplateId, std::vector<LogRow>> rowsOf;
    const auto isWanted = [&](const LineKind& kind) -> bool { return namesDownNode[indexOf(kind.phrase)]; };
    for (const auto row : log.rowsOfKinds(log.rowsOnClock(), isWanted)) {
        rowsOf[log.kind(row).phrase].push_back(row);
    }
    std::vector<LogRow> sample;
    for (const auto& [phrase, rows] : rowsOf) {
        for (std::size_t at = 0; at < rows.size(); at += 1 + (rows.size() / mostOfEach)) {
            sample.push_back(rows[at]);
        }
    }
    std::ranges::sort(sample);
    return sample;
}

/// Drops mentions by templates that mostly name nodes that are up, such as logins. Below warning severity,
/// that includes a template that names a different healthy node each time.
void dropRoutineMentions(Activity& activity) {
    const auto& log = *activity.log;
    const DownPeriods downPeriods(activity);
    const auto rows = sampleOfMentions(activity, downPeriods);
    if (rows.empty()) {
        return;
    }
    const auto lines = log.rawLines(rows);
    std::map<std::pair<TemplateId, NodeId>, MentionCounts> counts;
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const auto row = rows[at];
        for (const auto node : nodesNamedIn(lines[at], *activity.snapshot)) {
            if (node != log.node(row)) {
                const bool isDown = downPeriods.has(node, log.clockTime(row));
                counts[{log.kind(row).phrase, node}].count(isDown);
                counts[{log.kind(row).phrase, noNode}].count(isDown);
            }
        }
    }
    for (auto& pause : activity.pauses) {
        std::erase_if(pause.mentions, [&](const Pause::Mention& mention) {
            const auto& kind = log.kind(mention.row);
            return counts[{kind.phrase, mention.node}].areRoutine() ||
                   (kind.severity < Severity::warning && counts[{kind.phrase, noNode}].areRoutine());
        });
    }
}

} // namespace

std::vector<NodeId> nodesNamedIn(std::string_view line, const Snapshot& snapshot) {
    const auto inName = [](char c) { return isLetter(c) || isDigit(c) || c == '-' || c == '_' || c == '.'; };
    std::vector<NodeId> named;
    for (const auto* at = line.begin(); at != line.end();) {
        const auto* first = std::find_if(at, line.end(), inName);
        at = std::find_if_not(first, line.end(), inName);
        for (std::string_view word(first, at); !word.empty() && !allDigits(word);) {
            if (const auto node = snapshot.findNode(word)) {
                named.push_back(*node);
                break;
            }
            const auto cut = word.find_last_of("-_.");
            word = word.substr(0, cut == std::string_view::npos ? 0 : cut);
        }
    }
    return named;
}

/// Shapes mask the digits of host names, so this reads the lines' text, for all the pauses at once.
void findMentions(Activity& activity) {
    constexpr std::size_t mostRead = 12;
    std::vector<std::pair<LogRow, Pause*>> wanted;
    for (auto& pause : activity.pauses) {
        if (couldBeOutage(activity, pause) && !pause.lastLines.shutdown) {
            for (const auto row :
                 activity.linesBefore(pause.node, pause.period.start, 2 * lastMinutes, mostRead)) {
                if (!activity.isReport(row)) {
                    wanted.emplace_back(row, &pause);
                }
            }
        }
    }
    std::ranges::sort(wanted);
    // In parts, since the text of all may be a hundred megabytes.
    constexpr std::size_t linesAtOnce = 32'768;
    for (auto rest = std::span(wanted); !rest.empty();) {
        const auto some = firstOf(rest, linesAtOnce);
        rest = rest.subspan(some.size());
        const auto lines = activity.log->rawLines(mapped(some, [](const auto& each) { return each.first; }));
        for (std::size_t at = 0; at < lines.size(); ++at) {
            const auto [row, pause] = some[at];
            for (const auto node : nodesNamedIn(lines[at], *activity.snapshot)) {
                if (node != pause->node) {
                    pause->mentions.push_back({node, row});
                }
            }
        }
    }
    dropRoutineMentions(activity);
}

} // namespace faultline::failures
