#include "core/base/text.h"
#include "core/features/failures/survey_steps.h"

#include <map>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostLastLines = 2000;

struct BeforeOutages {
    std::size_t lines = 0;
    std::vector<const Pause*> pauses;
};

bool holdsAny(std::string_view text, std::string_view parts) {
    return std::ranges::any_of(split(parts, '|'),
                               [&](std::string_view part) { return contains(text, part); });
}

/// Whether a template that precedes outages is a shutdown line, and not a crash's. It must show no fault.
/// Then either half the nodes logged it together, or it reads like a shutdown and the nodes were soon back.
bool actsAsShutdown(const LogTemplate& phrase, BeforeOutages& before, std::size_t nodesHeard) {
    const auto text = lower(phrase.text());
    if (phrase.severity >= Severity::error ||
        (phrase.signature != nullptr && phrase.signature->cause != Signature::Cause::none) ||
        holdsAny(text, "battery|power fail|power loss|filesystem|file system")) {
        return false;
    }
    auto& pauses = before.pauses;
    std::ranges::sort(pauses, {}, [](const Pause* pause) { return pause->period.start; });
    const auto many = std::max<std::size_t>(3, (nodesHeard + 1) / 2);
    for (std::size_t at = 0; at + many <= pauses.size(); ++at) {
        if (pauses[at + many - 1]->period.start - pauses[at]->period.start <= 1h) {
            return true;
        }
    }
    const auto brief =
        std::ranges::count_if(pauses, [](const Pause* pause) { return pause->period.length() < 20min; });
    return static_cast<std::size_t>(brief) * 2 > pauses.size() &&
           holdsAny(text, "shutdown|shutting down|reboot|going down|runlevel|halt|power off|poweroff|signal");
}

/// How well a line shows what went wrong; 0 for not at all. A panic says less than the fault before it.
int weightOf(const Activity& activity, LogRow row) {
    const auto* signature = activity.log->kind(row).signature;
    const bool precursor = activity.role(row) == TemplateRole::precursor;
    if (activity.isReport(row)) {
        return 0;
    }
    if (signature == nullptr || signature->guess) {
        return precursor ? 1 : 0;
    }
    if (signature->cause == Signature::Cause::hardware) {
        return 4;
    }
    if (signature->marks == Signature::Marks::crash) {
        return 2;
    }
    // An application's fault gets no weight, since programs crash all day on healthy nodes.
    return signature->cause == Signature::Cause::system || precursor ? 3 : 0;
}

bool showsBrokenHardware(const Signature* signature) {
    return signature != nullptr && !signature->guess && signature->cause == Signature::Cause::hardware &&
           signature->severity >= Severity::error;
}

} // namespace

bool couldBeOutage(const Activity& activity, const Pause& pause) {
    return pause.boot || pause.panic ||
           pause.period.length() > activity.cadence(pause.node).longestNormalGap();
}

LastLines lastLinesOf(const Activity& activity, NodeId node, Time time) {
    LastLines lines;
    std::pair<int, Severity> best{1, Severity::debug};
    for (const auto row : activity.linesBefore(node, time, lastMinutes, mostLastLines)) {
        if (activity.marks(row, Signature::Marks::boot)) {
            // The lines before a boot belong to an earlier outage.
            lines = {};
            best = {1, Severity::debug};
        } else if (activity.marks(row, Signature::Marks::shutdown) ||
                   activity.role(row) == TemplateRole::shutdown) {
            lines.shutdown = lines.crashed ? lines.shutdown : lines.shutdown.value_or(row);
        } else if (const std::pair weight(weightOf(activity, row), activity.log->kind(row).severity);
                   weight >= best) {
            best = weight;
            lines.telling = row;
            lines.hardwareFault = lines.hardwareFault ||
                                  (!lines.shutdown && showsBrokenHardware(activity.log->kind(row).signature));
        }
        lines.crashed = lines.crashed || activity.marks(row, Signature::Marks::crash);
        if (const auto phrase = activity.log->kind(row).phrase;
            activity.role(row) == TemplateRole::precursor &&
            std::ranges::count(lines.precursors, phrase) == 0) {
            lines.precursors.push_back(phrase);
        }
    }
    return lines;
}

void learnLastLines(Activity& activity) {
    const auto& log = *activity.log;
    std::map<TemplateId, BeforeOutages> ofTemplate;
    for (const auto& pause : activity.pauses) {
        const auto usual = activity.cadence(pause.node).heartbeatPeriod;
        if ((!pause.boot && !pause.panic && pause.period.length() < *usual * 5) ||
            lastLinesOf(activity, pause.node, pause.period.start).shutdown) {
            continue;
        }
        for (const auto row :
             activity.linesBefore(pause.node, pause.period.start, lastMinutes, mostLastLines)) {
            auto& before = ofTemplate[log.kind(row).phrase];
            ++before.lines;
            if (before.pauses.empty() || before.pauses.back() != &pause) {
                before.pauses.push_back(&pause);
            }
        }
    }
    if (ofTemplate.empty()) {
        return;
    }
    std::vector<std::size_t> totals(log.templates.size());
    std::size_t nodesHeard = 0;
    for (const auto& cadence : activity.cadences) {
        nodesHeard += cadence.rows.empty() ? 0 : 1;
        for (const auto kind : log.kindIndexes(cadence.rows.all())) {
            ++totals[indexOf(log.kinds[kind].phrase)];
        }
    }
    for (auto& [phrase, before] : ofTemplate) {
        const auto total = totals[indexOf(phrase)];
        auto& role = activity.roles[indexOf(phrase)];
        if (role != TemplateRole::none || before.pauses.size() < 2 || before.lines * 3 < total) {
            continue;
        }
        const bool shutdown = before.lines * 10 >= total * 7 &&
                              actsAsShutdown(log.templates[indexOf(phrase)], before, nodesHeard);
        role = shutdown ? TemplateRole::shutdown : TemplateRole::precursor;
    }
}

void readLastLines(Activity& activity) {
    for (auto& pause : activity.pauses) {
        if (couldBeOutage(activity, pause)) {
            pause.lastLines = lastLinesOf(activity, pause.node, pause.period.start);
        }
    }
}

} // namespace faultline::failures
