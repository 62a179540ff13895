#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/features/prediction/present/describe.h"
#include "core/features/prediction/settings.h"

#include <fmt/format.h>

namespace faultline::prediction {
namespace {

std::string fromTo(const Period& period) {
    return fmt::format("{} to {}", displayDateAnd("%H:%M", period.start),
                       displayDateAnd("%H:%M %Z", period.end));
}

void remarkOnTraining(const Trial& trial, std::vector<Remark>& all) {
    if (trial.given) {
        const auto& training = trial.latest.model.training;
        all.push_back({Tone::plain, fmt::format("The model was trained on {}.", fromTo(training))});
        if (training.overlap(trial.rounds[0].test) > Duration()) {
            all.push_back({Tone::warning,
                           "These logs reach into the time that the model was trained on, which "
                           "flatters it. --since can leave that time out."});
        }
        return;
    }
    const auto skipped = countIf(trial.rounds, [](const Round& round) { return !round.training.done; });
    all.push_back({Tone::plain, fmt::format("Trained on {1} and tested on up to {2} after them, in {0}.",
                                            counted(trial.rounds.size() - skipped, "round"),
                                            displayDuration(trial.train), displayDuration(trial.test))});
    if (trial.shortened) {
        all.push_back(
            {Tone::notice, fmt::format("The logs are too short for the usual 28 days of training, so "
                                       "{} were used.",
                                       displayDuration(trial.train))});
    }
    if (skipped > 0) {
        all.push_back({Tone::notice, fmt::format("Not tested, for too few failures to train on: {}.",
                                                 counted(skipped, "more round"))});
    }
}

/// Compares misses plus false alarms with and without topics. A difference of two may be luck.
Remark remarkOnTopics(const Forecast& forecast) {
    const auto mistakes = [](const Score& score) {
        return score.failures - score.predicted + score.alarms.wrong;
    };
    const auto with = mistakes(forecast.score);
    const auto without = mistakes(forecast.byFrequency);
    const auto margin = std::max<std::size_t>(2, forecast.score.failures / 20);
    const auto* verdict = with + margin < without   ? "Topics help here"
                          : without + margin < with ? "Topics do harm here"
                                                    : "Topics make no clear difference here";
    return {Tone::plain,
            fmt::format("{}: misses and false alarms come to {} with them, and to {} with chains "
                        "chosen by frequency alone.",
                        verdict, with, without)};
}

void remarkOnOpenAlarms(const Forecast& forecast, std::vector<Remark>& all) {
    constexpr std::size_t mostNamed = 10;
    const auto nodes = mapped(openAlarms(forecast), &Event::node);
    if (!nodes.empty()) {
        all.push_back({Tone::warning, "The logs end with an alarm still open on " +
                                          forecast.snapshot().list(nodes, mostNamed) + "."});
    }
}

/// Logs of just over four weeks leave next to nothing to test on.
void remarkOnShortTest(const Forecast& forecast, std::vector<Remark>& all) {
    constexpr std::size_t fewFailures = 10;
    const auto& trial = *forecast.trial;
    const auto tested = trial.rounds.back().test.end - trial.rounds.front().test.start;
    if (!trial.given && forecast.score.failures < fewFailures && tested * 2 < trial.test) {
        all.push_back(
            {Tone::warning, fmt::format("Only {} of logs follow the training, so the scores say little. A "
                                        "shorter --train leaves more to test on.",
                                        displayDuration(tested))});
    }
}

void remarkOnSwitches(const Forecast& forecast, std::vector<Remark>& all) {
    std::vector<Phrase> known;
    std::vector<Phrase> unknown;
    for (const auto& id : forecast.tuning.off) {
        (std::ranges::count(forecast.chains, id, &ChainResult::id) > 0 ? known : unknown).emplace_back(id);
    }
    if (!known.empty()) {
        all.push_back({Tone::notice, "Switched off: " + listed(known) + "."});
    }
    if (!unknown.empty()) {
        all.push_back(
            {Tone::warning, fmt::format("{} names no chain of these logs: ", setting::chainsOff.key) +
                                listed(unknown) + "."});
    }
}

} // namespace

Remark headline(const Forecast& forecast) {
    const auto& trial = *forecast.trial;
    const auto& score = forecast.score;
    if (!trial.shortfall.empty()) {
        return {Tone::unknown, "No prediction, as " + trial.shortfall + "."};
    }
    if (trial.withTopics.chains.empty()) {
        return {Tone::unknown, "There is nothing to predict: in the training time, no chain of phrases came "
                               "before failures without mostly leading to nothing."};
    }
    if (!forecast.period) {
        return {Tone::unknown,
                fmt::format("The selection lies outside the time that was tested, {}.",
                            fromTo({trial.rounds.front().test.start, trial.rounds.back().test.end}))};
    }
    const auto& alarms = score.alarms;
    const auto falseAlarms =
        fmt::format("{} of {} {} false{}.", alarms.wrong, counted(alarms.all(), "alarm"),
                    alarms.wrong == 1 ? "was" : "were",
                    alarms.late > 0 ? fmt::format(", and {} came too late", alarms.late) : "");
    if (score.failures == 0) {
        return {Tone::unknown, fmt::format("No node failed in the time tested, {}, so there is no recall. {}",
                                           fromTo(*forecast.period), falseAlarms)};
    }
    const auto lead =
        score.medianLeadSeconds
            ? ", a median of " + displayDuration(durationOfSeconds(*score.medianLeadSeconds)) + " ahead"
            : "";
    return {Tone::notice,
            fmt::format("The logs foretold {} of {} from {}{}. {}", score.predicted,
                        counted(score.failures, "failure"), fromTo(*forecast.period), lead, falseAlarms)};
}

std::vector<Remark> remarks(const Forecast& forecast) {
    std::vector<Remark> all;
    if (!forecast.trial->shortfall.empty()) {
        return all;
    }
    remarkOnOpenAlarms(forecast, all);
    remarkOnTraining(*forecast.trial, all);
    remarkOnShortTest(forecast, all);
    if (!forecast.trial->given && forecast.score.failures > 0 && !forecast.chains.empty()) {
        all.push_back(remarkOnTopics(forecast));
    }
    remarkOnSwitches(forecast, all);
    if (forecast.score.alarms.inTime + forecast.score.alarms.late > 0) {
        all.push_back({Tone::plain,
                       "Lead is counted to a node's last sign of life, which comes before it dies, so "
                       "lead, recall and precision err on the low side."});
    }
    return all;
}

} // namespace faultline::prediction
