#include "core/base/text.h"
#include "core/features/failures/survey_steps.h"

#include <map>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostLastLines = 2000;

struct Farewell {
    std::size_t lines = 0;
    std::vector<const Pause*> pauses;
};

bool holdsAny(std::string_view text, std::string_view parts) {
    return std::ranges::any_of(split(parts, '|'),
                               [&](std::string_view part) { return contains(text, part); });
}

/// Whether a template that precedes outages is a shutdown line, and not a crash's. It must show no fault.
/// Then either half the nodes logged it together, or it reads like a shutdown and the nodes were soon back.
bool actsAsShutdown(const LogTemplate& phrase, Farewell& farewell, std::size_t nodesHeard) {
    const auto text = lower(phrase.text);
    if (phrase.severity >= Severity::error ||
        (phrase.signature != nullptr && phrase.signature->cause != Signature::Cause::none) ||
        holdsAny(text, "battery|power fail|power loss|filesystem|file system")) {
        return false;
    }
    auto& pauses = farewell.pauses;
    std::ranges::sort(pauses, {}, [](const Pause* pause) { return pause->period.start; });
    const auto crowd = std::max<std::size_t>(3, (nodesHeard + 1) / 2);
    for (std::size_t at = 0; at + crowd <= pauses.size(); ++at) {
        if (pauses[at + crowd - 1]->period.start - pauses[at]->period.start <= 1h) {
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
    const bool omen = activity.habit(row) == Habit::omen;
    if (activity.isReport(row)) {
        return 0;
    }
    if (signature == nullptr || signature->guess) {
        return omen ? 1 : 0;
    }
    if (signature->cause == Signature::Cause::hardware) {
        return 4;
    }
    if (signature->marks == Signature::Marks::crash) {
        return 2;
    }
    // An application's fault gets no weight, since programs crash all day on healthy nodes.
    return signature->cause == Signature::Cause::system || omen ? 3 : 0;
}

bool showsBrokenHardware(const Signature* signature) {
    return signature != nullptr && !signature->guess && signature->cause == Signature::Cause::hardware &&
           signature->severity >= Severity::error;
}

} // namespace

bool couldBeOutage(const Activity& activity, const Pause& pause) {
    return pause.boot || pause.panic || pause.period.length() > activity.cadence(pause.node).patience();
}

LastWords lastWordsOf(const Activity& activity, NodeId node, Time time) {
    LastWords words;
    std::pair<int, Severity> best{1, Severity::debug};
    for (const auto row : activity.linesBefore(node, time, lastMinutes, mostLastLines)) {
        if (activity.marks(row, Signature::Marks::boot)) {
            // The lines before a boot belong to an earlier outage.
            words = {};
            best = {1, Severity::debug};
        } else if (activity.marks(row, Signature::Marks::shutdown) ||
                   activity.habit(row) == Habit::shutdown) {
            words.shutdown = words.crashed ? words.shutdown : words.shutdown.value_or(row);
        } else if (const std::pair weight(weightOf(activity, row), activity.log->kind(row).severity);
                   weight >= best) {
            best = weight;
            words.telling = row;
            words.broke =
                words.broke || (!words.shutdown && showsBrokenHardware(activity.log->kind(row).signature));
        }
        words.crashed = words.crashed || activity.marks(row, Signature::Marks::crash);
        if (const auto phrase = activity.log->kind(row).phrase;
            activity.habit(row) == Habit::omen && std::ranges::count(words.omens, phrase) == 0) {
            words.omens.push_back(phrase);
        }
    }
    return words;
}

void learnLastWords(Activity& activity) {
    const auto& log = *activity.log;
    std::map<TemplateId, Farewell> farewells;
    for (const auto& pause : activity.pauses) {
        const auto usual = activity.cadence(pause.node).usualGap;
        if ((!pause.boot && !pause.panic && pause.period.length() < *usual * 5) ||
            lastWordsOf(activity, pause.node, pause.period.start).shutdown) {
            continue;
        }
        for (const auto row :
             activity.linesBefore(pause.node, pause.period.start, lastMinutes, mostLastLines)) {
            auto& farewell = farewells[log.kind(row).phrase];
            ++farewell.lines;
            if (farewell.pauses.empty() || farewell.pauses.back() != &pause) {
                farewell.pauses.push_back(&pause);
            }
        }
    }
    std::vector<std::size_t> totals(log.templates.size());
    std::size_t nodesHeard = 0;
    for (const auto& cadence : activity.cadences) {
        nodesHeard += cadence.rows.empty() ? 0 : 1;
        std::ranges::for_each(cadence.rows, [&](LogRow row) { ++totals[indexOf(log.kind(row).phrase)]; });
    }
    for (auto& [phrase, farewell] : farewells) {
        const auto total = totals[indexOf(phrase)];
        auto& habit = activity.habits[indexOf(phrase)];
        if (habit != Habit::none || farewell.pauses.size() < 2 || farewell.lines * 3 < total) {
            continue;
        }
        const bool shutdown = farewell.lines * 10 >= total * 7 &&
                              actsAsShutdown(log.templates[indexOf(phrase)], farewell, nodesHeard);
        habit = shutdown ? Habit::shutdown : Habit::omen;
    }
}

void readLastWords(Activity& activity) {
    for (auto& pause : activity.pauses) {
        if (couldBeOutage(activity, pause)) {
            pause.words = lastWordsOf(activity, pause.node, pause.period.start);
        }
    }
}

} // namespace faultline::failures
