#include "core/features/prediction/trial.h"

#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/prediction/settings.h"

#include <fmt/format.h>

#include <atomic>

namespace faultline::prediction {
namespace {

using std::chrono::days;

/// Fixed lengths, not a share of the logs, so that cutting the logs after an alarm keeps the training.
constexpr std::array<Duration, 3> trainingTimes = {days(28), days(14), days(7)};

/// The period of the log, without a few lines at either end from a clock that was far off.
std::optional<Period> spanOfLines(const Log& log) {
    auto span = log.period();
    const auto end = log.rowsOnClock().last;
    const auto areStrays = [&](std::size_t lines, Duration gap, const Period& beside) {
        // Compared only with the week beside them, or later lines could move the first round.
        return gap > days(7) && lines * 100 <= log.between(beside.start, beside.end).size();
    };
    for (LogRow lines = 1; lines < end && lines <= 1000; ++lines) {
        if (const auto first = log.clockTime(lines);
            areStrays(lines, first - log.clockTime(lines - 1), {first, first + days(7) - Duration(1)})) {
            span->start = first;
        }
        if (const auto last = log.clockTime(end - 1 - lines);
            areStrays(lines, log.clockTime(end - lines) - last, {last - days(7), last})) {
            span->end = last;
        }
    }
    return span;
}

void addMatches(ChainMatches& tested, const Log& log, const Round& round, std::span<const Chain> chains) {
    const auto services = servicesIn(*log.snapshot, round.training.model);
    for (auto match : findMatches(log, round.test, chains, services)) {
        match.chain += static_cast<std::uint32_t>(tested.chains.size());
        tested.matches.push_back(match);
    }
    tested.chains.insert(tested.chains.end(), chains.begin(), chains.end());
}

void testRounds(Trial& trial, const Settings& settings) {
    const auto& log = *trial.log;
    HoldOff holdOff(Tuning(settings).horizon);
    for (const auto& round : trial.rounds) {
        if (!round.training.done) {
            continue;
        }
        addMatches(trial.withTopics, log, round, round.training.model.chains);
        addMatches(trial.byFrequency, log, round, round.training.byFrequency);
        for (const auto row : log.between(round.test.start, round.test.end)) {
            if (log.kind(row).severity >= Severity::error && !log.kind(row).isJobOutput &&
                log.node(row) != noNode && holdOff.allows(log.node(row), log.clockTime(row))) {
                trial.errorLines.push_back({row});
            }
        }
    }
}

void chooseTimes(Trial& trial, const Period& span, const Settings& settings) {
    const auto inDays = [](double count) { return durationOfSeconds(count * 86'400); };
    const auto* fitting =
        std::ranges::find_if(trainingTimes, [&](Duration time) { return time <= span.length(); });
    const auto chosen = settings.find(setting::trainDays, {});
    trial.train =
        chosen ? inDays(*chosen) : (fitting == trainingTimes.end() ? trainingTimes.back() : *fitting);
    trial.test = inDays(settings.number(setting::testDays));
    trial.shortened = !chosen && trial.train < trainingTimes.front();
}

std::vector<Period> testTimes(const Trial& trial, const Period& span) {
    std::vector<Period> tests;
    for (auto start = span.start + trial.train; start <= span.end; start += trial.test) {
        const Period test{start, std::min(start + trial.test - Duration(1), span.end)};
        if (trial.log->between(test.start, test.end).size() > 0) {
            tests.push_back(test);
        }
    }
    return tests;
}

std::vector<Training> trainOnEach(const Log& log, std::span<const Period> periods, const Settings& settings,
                                  Progress& progress) {
    // A training holds a copy of its period's lines, and templates of its own, so few large ones run at once.
    constexpr std::size_t mostBytesHeld = std::size_t{256} << 20U;
    const auto lines =
        maxOf(periods, [&](const Period& each) { return log.between(each.start, each.end).size(); });
    const auto bytes = (25 * lines) + (300 * std::min(lines, log.shapes.size())) + 1;
    const auto atOnce = std::clamp<std::size_t>(mostBytesHeld / bytes, 1, coreCount());

    const History history(log);
    std::vector<Training> trainings(periods.size());
    std::atomic<std::size_t> next = 0;
    progress.expect(periods.size());
    parallelFor(atOnce, [&](std::size_t) {
        for (auto at = next++; at < periods.size(); at = next++) {
            trainings[at] = train(history, periods[at], settings, progress);
            progress.advance(1);
            progress.throwIfCancelled();
        }
    });
    return trainings;
}

constexpr std::string_view lacksLogs = "there are no logs with times to learn from: add the nodes' syslog";

std::string tooFewFailures(const Trial& trial, const Settings& settings) {
    const auto most = maxOf(trial.rounds, [](const Round& round) { return round.training.model.failures; });
    return fmt::format(
        "too few failures to learn from: {} of training hold {}{}, and at least {} are needed. Add "
        "more logs, train for longer with --train, or lower {}",
        displayDuration(trial.train), trial.rounds.size() > 1 && most > 0 ? "at most " : "",
        counted(most, "failure"), settings.number(setting::leastFailures), setting::leastFailures.key);
}

} // namespace

const Round* Trial::roundAt(Time time) const {
    const auto found =
        std::ranges::lower_bound(rounds, time, {}, [](const Round& round) { return round.test.end; });
    return found != rounds.end() && found->test.has(time) && found->training.done ? &*found : nullptr;
}

Settings trialSettings(const Settings& settings) {
    auto read = settings.startingWith("prediction.");
    for (const auto* slider : {&setting::similarity, &setting::prunedSteps, &setting::chainsOff}) {
        read.set(*slider, "");
    }
    for (const auto* prefix : {"failures.", "topology.", "nodes."}) {
        read.merge(settings.startingWith(prefix));
    }
    return read;
}

Trial runTrial(std::shared_ptr<const Log> log, const Settings& settings, Progress& progress) {
    Trial trial{std::move(log)};
    const auto span = spanOfLines(*trial.log);
    if (!span) {
        trial.shortfall = lacksLogs;
        return trial;
    }
    chooseTimes(trial, *span, settings);
    const auto tests = testTimes(trial, *span);
    if (tests.empty()) {
        trial.shortfall = fmt::format("the logs are too short: they cover {}, and more than {} are needed, "
                                      "to train on and then to test. "
                                      "Add more logs, or train for less time with --train",
                                      displayDuration(span->length()), displayDuration(trial.train));
        return trial;
    }
    auto ends = mapped(tests, &Period::start);
    ends.push_back(span->end + Duration(1));
    const auto periods = mapped(ends, [&](Time end) { return Period{end - trial.train, end - Duration(1)}; });
    auto trainings = trainOnEach(*trial.log, periods, settings, progress);
    for (std::size_t at = 0; at < tests.size(); ++at) {
        trial.rounds.push_back({std::move(trainings[at]), tests[at]});
    }
    trial.latest = std::move(trainings.back());
    testRounds(trial, settings);
    if (std::ranges::none_of(trial.rounds, [](const Round& round) { return round.training.done; })) {
        trial.shortfall = tooFewFailures(trial, settings);
    }
    return trial;
}

Trial tryModel(std::shared_ptr<const Log> log, Model model, const Settings& settings) {
    Trial trial{.log = std::move(log), .train = model.training.length(), .given = true};
    trial.latest = {std::move(model), true};
    if (const auto span = spanOfLines(*trial.log)) {
        trial.test = span->length();
        trial.rounds.push_back({trial.latest, *span});
        testRounds(trial, settings);
    } else {
        trial.shortfall = lacksLogs;
    }
    return trial;
}

} // namespace faultline::prediction
