#include "core/features/verdicts/reasons.h"

#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace faultline::verdicts {
namespace {

using catalog::FaultClass;
using findings::Closing;
using findings::Effect;
using findings::Observation;

bool cameBackTooOften(const Episode& episode) {
    return episode.faultClass != episode.fault().faultClass;
}

std::string timingOf(const Episode& episode) {
    const auto& first = episode.first().when;
    const auto times =
        std::accumulate(episode.sightings.begin(), episode.sightings.end(), std::size_t{0},
                        [](std::size_t sum, const Observation* each) { return sum + each->bursts; });
    if (times == 1) {
        return first.time ? " (" + displayWhen(first) + ")" : "";
    }
    auto last = episode.last().when;
    last.time = last.isDate() ? last.time : last.end();
    const auto count =
        counted(times, episode.last().title.empty() || episode.last().test != nullptr ? "time" : "burst");
    return first.time && last.time
               ? fmt::format(" ({}, from {} to {})", count, displayWhen(first), displayWhen(last))
               : fmt::format(" ({})", count);
}

std::string onDateOf(const Observation& observation) {
    return observation.when.time ? " (" + displayWhen(observation.when) + ")" : "";
}

/// People often test again and save the result under a name with no date.
bool hasPassOfUnknownOrder(const Verdict& verdict, const Episode& episode) {
    const auto& failure = episode.last();
    return std::ranges::any_of(verdict.observations, [&](const Observation* each) {
        return each->effect == Effect::passes && each->test == &failure.testToPass() &&
               (each->test == failure.test ? each->check == failure.check : each->whole) &&
               each->when.source != failure.when.source && !isAfter(failure.when, each->when) &&
               !isAfter(each->when, failure.when);
    });
}

Phrase sinceThen(const Verdict& verdict, const Episode& episode) {
    Phrase text;
    if (cameBackTooOften(episode)) {
        text += fmt::format(" It was closed and came back {}, more often than on like nodes.",
                            episode.returns == 1 ? "once" : counted(episode.returns, "time"));
    }
    if (episode.closing) {
        const auto* by = episode.closing->observation;
        return text + " Closed by " + closerOf(episode) +
               (by != nullptr ? onDateOf(*by) : " (" + displayTime(*episode.closing->time) + ")") + ".";
    }
    if (episode.replacement != nullptr && episode.action == NodeAction::retest) {
        text += fmt::format(" {} has been replaced since{}, and the node has passed no test.",
                            episode.replacement->subject.part.label(), onDateOf(*episode.replacement));
    } else if (episode.restart != nullptr && episode.faultClass == FaultClass::unusable) {
        text +=
            fmt::format(" The node {} since{}, but neither a test nor a day's work shows that it is mended.",
                        episode.restart->effect == Effect::boots ? "has booted" : "has been resumed",
                        onDateOf(*episode.restart));
    } else if (episode.faultClass == FaultClass::down) {
        text += " The case has no sign of life from it since.";
    }
    if (episode.action <= NodeAction::retest && hasPassOfUnknownOrder(verdict, episode)) {
        text += fmt::format(
            " It has passed {}, but nothing shows that this came later: put the date and time in that "
            "file's name.",
            episode.last().testToPass().title);
    }
    return text;
}

} // namespace

std::string displayWhen(const When& when) {
    // A date in another zone begins up to half a day before or after that date in UTC.
    return when.isDate() ? formatUtc("%Y-%m-%d", *when.time + std::chrono::hours(12))
                         : displayTime(when.time.value());
}

Phrase closerOf(const Episode& episode) {
    const auto* by = episode.closing->observation;
    switch (episode.closing->by) {
    case Closing::By::test: return "a later pass: " + by->account().text;
    case Closing::By::work: return "a day's work";
    case Closing::By::quiet: return "days without it";
    case Closing::By::age: return "months without it";
    case Closing::By::life: return by->effect == Effect::boots ? "a boot" : "a sign of life";
    case Closing::By::source: break;
    }
    return by->account().text;
}

findings::Account accountOf(const Verdict& verdict, const Episode& episode) {
    auto account = episode.last().account();
    const auto cite = [&](const Observation* other) {
        const auto more =
            other != nullptr && other->account ? other->account().evidence : std::vector<Evidence>();
        if (!more.empty() && std::ranges::count(account.evidence, more[0]) == 0) {
            account.evidence.push_back(more[0]);
        }
    };
    cite(episode.sightings.size() > 1 ? &episode.first() : nullptr);
    cite(episode.closing ? episode.closing->observation : episode.restart);
    cite(episode.replacement);
    account.text += (account.isDated ? "" : timingOf(episode)) + "." + sinceThen(verdict, episode);
    return account;
}

Phrase summaryOf(const Verdicts& verdicts, const Verdict& verdict) {
    constexpr std::size_t mostTold = 2;
    Phrase summary;
    if (verdict.overrule != nullptr) {
        summary = fmt::format("Overruled from {}: “{}” ", lower(termOf(verdict.found).label),
                              verdict.overrule->text);
    } else if (verdict.overtaken != nullptr) {
        summary = fmt::format("Evidence has come since the note “{}”. ", verdict.overtaken->text);
    }
    auto reasons = verdict.reasons();
    if (reasons.empty()) {
        return summary + basisOf(verdicts, verdict);
    }
    std::erase_if(reasons, [&](const Episode* each) { return each->action != verdict.found; });
    for (std::size_t told = 0; told < mostTold && !reasons.empty(); ++told) {
        const auto* first = reasons[0];
        const auto alike =
            std::erase_if(reasons, [&](const Episode* each) { return &each->fault() == &first->fault(); });
        summary += (told > 0 ? " " : "") + accountOf(verdict, *first).text +
                   (alike > 1 ? fmt::format(" It has {} more of this kind.", alike - 1) : "");
    }
    return summary;
}

std::string adviceFor(const Episode& episode) {
    if (cameBackTooOften(episode)) {
        const auto& part = episode.subject().part;
        return fmt::format("Have {} replaced: the fault keeps coming back.",
                           part.isNode() ? "the part" : part.label());
    }
    const auto own = episode.last().account().advice;
    return own.empty() ? episode.fault().advice : std::string(own);
}

std::string_view remedyKindOf(const Episode& episode) {
    return cameBackTooOften(episode) ? "replace" : std::string_view(episode.fault().remedy);
}

std::string remedyOf(const Verdict& verdict) {
    if (verdict.action() > NodeAction::monitor) {
        return {};
    }
    const auto* reason = verdict.mainReason();
    if (reason == nullptr || (verdict.action() == NodeAction::drain && verdict.found != NodeAction::drain)) {
        return "See the engineer's note.";
    }
    const auto& test = reason->last().testToPass().title;
    if (verdict.action() == NodeAction::drain) {
        return fmt::format(
            "{} It returns to service when {}it passes {}.", adviceFor(*reason),
            reason->faultClass == FaultClass::wornOut
                ? std::string(reason->subject().namesCard() ? "a listing shows another card, or " : "") +
                      "your note overrules this, and "
                : "",
            test);
    }
    if (verdict.action() == NodeAction::retest) {
        return reason->faultClass == FaultClass::down
                   ? fmt::format("{} When it is up, run {}.", adviceFor(*reason), test)
                   : fmt::format("Run {}. If it fails: {}", test, adviceFor(*reason));
    }
    if (reason->isOpen() && reason->action == NodeAction::monitor) {
        return (reason->faultClass == FaultClass::warning ? "Leave it in service. If this goes on: " : "") +
               adviceFor(*reason);
    }
    return "Leave it in service, and look again after the next tests.";
}

} // namespace faultline::verdicts
