#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/citations.h"
#include "core/features/prediction/present/describe.h"

namespace faultline::prediction {
namespace {

Term stateOf(const ChainResult& result) {
    if (result.trigger.kept == 0) {
        return {"off", "Off", Tone::unknown};
    }
    return result.current ? Term{"on", "On", Tone::good} : Term{"earlier", "Earlier", Tone::notice};
}

Value::List scoreCells(Value::List cells, const Score& score) {
    cells.insert(cells.end(), {score.recall(), score.alarms.precision(), score.medianLeadSeconds,
                               score.predicted, score.alarms.wrong, score.alarms.late, score.alarms.inTime});
    return cells;
}

/// Each row has its own first cells, and then scoreCells().
Table scoreTable(std::string title, std::vector<std::pair<std::string, std::string>> headings,
                 std::vector<Value::List> rows) {
    headings.insert(headings.end(), {{"recall", "Recall"},
                                     {"precision", "Precision"},
                                     {"median_lead_s", "Median lead, s"},
                                     {"predicted", "Predicted"},
                                     {"false_alarms", "False alarms"},
                                     {"late_alarms", "Late alarms"},
                                     {"alarms_in_time", "Alarms in time"}});
    auto table = tableOf(std::move(title), headings, std::move(rows));
    std::ranges::find(table.columns, "median_lead_s", &Column::key)->decimals = 0;
    table.columns.back().audience = Audience::programs;
    return table;
}

std::string densityLine(const stats::BetaShape& when) {
    constexpr std::size_t bars = 14;
    // Fine enough that a topic of one hour does not fall between two samples.
    constexpr std::size_t samples = bars * 20;
    std::array<std::uint32_t, bars> heights{};
    for (std::size_t at = 0; at < samples; ++at) {
        heights.at(at * bars / samples) +=
            static_cast<std::uint32_t>(10 * when.density((static_cast<double>(at) + 0.5) / samples));
    }
    return sparkline(heights);
}

Value phrasesOf(const Topic& topic) {
    return mapped<Value>(topic.phrases, [](const auto& phrase) {
        return Value::Record{{"text", phrase.first}, {"share", phrase.second}};
    });
}

std::string phrasesInLine(const Topic& topic) {
    const auto shorten = [](const auto& phrase) { return shortened(phrase.first, 60); };
    return join(mapped(firstOf(topic.phrases, 3), shorten), " · ");
}

} // namespace

Table eventTable(const ForecastPtr& forecast) {
    const auto of = [=](const auto& describe) {
        return [=](std::size_t row) -> Value { return describe(*forecast, forecast->events[row]); };
    };
    using F = const Forecast&;
    using E = const Event&;
    constexpr auto programs = Audience::programs;
    return {
        "Alarms and misses",
        forecast->events.size(),
        {{"node", "Node", of([](F f, E e) { return f.snapshot().host(e.node); })},
         {"time", "Time", of([](F, E e) { return e.time; })},
         {"outcome", "Outcome", of([](F, E e) { return termOf(e.classified.outcome); })},
         {"lead_s", "Lead, s", of([](F, E e) {
              return e.alarm && e.classified.failure ? Value(secondsOf(e.classified.lead)) : Value();
          }),
          0, Audience::everyone, "From the alarm to the node's last sign of life."},
         {"chain", "Chain", of([](F f, E e) { return e.alarm ? Value(f.chainOf(*e.alarm).id()) : Value(); })},
         {"similarity", "Similarity", of([](F f, E e) {
              return e.alarm ? Value(f.triggers[e.alarm->chain].similarity(e.alarm->matched)) : Value();
          }),
          2, programs},
         {"jobs", "Jobs at risk",
          of([](F f, E e) { return jobsAtRisk(f.snapshot(), f.outages->activity->jobs, e.node, e.time); }), 0,
          programs},
         {"clients", "Clients at risk", of([](F f, E e) { return Value::listOf(clientsOf(f, e)); }), 0,
          programs},
         {"evidence", "Evidence",
          Citations(forecast->snapshot(), forecast->events.size(),
                    [forecast](std::size_t row) { return evidenceOf(*forecast, forecast->events[row]); }),
          0, programs}}};
}

Table alarmTable(const ForecastPtr& forecast) {
    const auto isAlarm = [&](std::size_t row) { return forecast->events[row].alarm.has_value(); };
    return eventTable(forecast).pick(indexesWhere(forecast->events.size(), isAlarm));
}

Table chainTable(const ForecastPtr& forecast) {
    const auto of = [=](const auto& describe) {
        return [=](std::size_t row) -> Value { return describe(forecast->chains[row]); };
    };
    using R = const ChainResult&;
    constexpr auto programs = Audience::programs;
    constexpr auto everyone = Audience::everyone;
    return {"Chains",
            forecast->chains.size(),
            {{"id", "Chain", of([](R r) { return r.id; })},
             {"state", "State", of(stateOf), 0, everyone, "An earlier chain is not in the latest model."},
             {"right", "Right", of([](R r) { return r.inTests.inTime; }), 0, everyone,
              "Its alarms in the tests that came in time before a failure."},
             {"late", "Late", of([](R r) { return r.inTests.late; }), 0, everyone,
              "Its alarms in the tests that came too shortly before a failure to act on."},
             {"wrong", "False", of([](R r) { return r.inTests.wrong; }), 0, everyone,
              "Its alarms in the tests that led to nothing."},
             {"first_step", "Starts with", of([](R r) { return r.chain->steps[0].text; }), 0,
              Audience::people, "", Column::Look::stretched},
             {"for_services", "For service nodes", of([](R r) { return r.chain->forServices; }), 0, programs},
             {"needed", "Steps needed", of([](R r) { return r.trigger.needed; }), 0, programs},
             {"kept", "Steps kept", of([](R r) { return r.trigger.kept; }), 0, programs},
             {"window_s", "Window", of([](R r) { return secondsOf(r.chain->window); }), 0, programs},
             {"training_right", "Right in training", of([](R r) { return r.chain->inTraining.right; }), 0,
              programs},
             {"training_wrong", "False in training", of([](R r) { return r.chain->inTraining.wrong; }), 0,
              programs},
             {"steps", "Steps", of([](R r) { return stepTable(*r.chain).records(); }), 0, programs}}};
}

Table stepTable(const Chain& chain) {
    std::vector<Value::List> rows;
    rows.reserve(chain.steps.size());
    for (const auto& step : chain.steps) {
        const auto inSeconds = [](Duration time) {
            return displayDuration(std::chrono::round<std::chrono::seconds>(time));
        };
        const bool isFirst = rows.empty();
        rows.push_back({isFirst ? "first" : "+" + inSeconds(step.delay), step.text, inSeconds(step.lead),
                        rows.size() + 1, isFirst ? Value() : Value(secondsOf(step.delay)),
                        secondsOf(step.lead), step.share});
    }
    auto table = tableOf("",
                         {{"delay", "Delay"},
                          {"text", "Phrase"},
                          {"lead", "Lead"},
                          {"step", "Step"},
                          {"delay_s", "Delay, s"},
                          {"lead_s", "Lead, s"},
                          {"share", "Share"}},
                         std::move(rows));
    table.columns[0].audience = table.columns[2].audience = Audience::people;
    std::ranges::for_each(std::span(table.columns).last(4),
                          [](Column& each) { each.audience = Audience::programs; });
    return table;
}

Table topicTable(const TrialPtr& trial) {
    const auto of = [=](const auto& describe) {
        return [=](std::size_t row) -> Value { return describe(trial->latest.topics[row]); };
    };
    const auto peakOf = [period = trial->latest.model.training](const Topic& topic) {
        return Time(std::chrono::round<std::chrono::minutes>(
            period.start + durationOfSeconds(secondsOf(period.length()) * topic.when.peak())));
    };
    using T = const Topic&;
    constexpr auto programs = Audience::programs;
    return {
        "Topics",
        trial->latest.topics.size(),
        {{"topic", "Topic", [](std::size_t row) { return Value(row + 1); }},
         {"failures", "Failures", of([](T t) { return t.failures.size(); }), 0, Audience::everyone,
          "The failures of the training time that its phrases came before."},
         {"when", "When", of([](T t) { return densityLine(t.when); }), 0, Audience::people,
          "Its density over the training time.", Column::Look::sparkline},
         {"top_phrases", "Top phrases", of(phrasesInLine), 0, Audience::people, "", Column::Look::stretched},
         {"weight", "Weight", of([](T t) { return t.weight; }), 2, programs},
         {"peak", "Peak", of(peakOf), 0, programs},
         {"phrases", "Phrases", of(phrasesOf), 0, programs}}};
}

Table ruleTable(const Forecast& forecast) {
    std::vector<Value::List> rows = {scoreCells({Term{"topics", "Chains from topics"}}, forecast.score)};
    if (!forecast.trial->given) {
        rows.push_back(scoreCells({Term{"frequency", "Chains by frequency"}}, forecast.byFrequency));
    }
    rows.push_back(scoreCells({Term{"error_lines", "Any error line"}}, forecast.byErrorLines));
    return scoreTable("Beside simple rules", {{"rule", "Alarm on"}}, std::move(rows));
}

Table roundTable(const Trial& trial) {
    std::vector<Value::List> rows;
    rows.reserve(trial.rounds.size());
    for (const auto& [training, test] : trial.rounds) {
        rows.push_back({training.model.training.start, test.start, test.end, training.model.failures,
                        training.done ? Value(training.model.chains.size()) : Value()});
    }
    return tableOf("Rounds",
                   {{"train_start", "Trained from"},
                    {"test_start", "Tested from"},
                    {"test_end", "Until"},
                    {"training_failures", "Failures learnt from"},
                    {"chains", "Chains"}},
                   std::move(rows));
}

Table tradeoffTable(const Curves& curves) {
    std::vector<Value::List> rows;
    for (const auto* curve : {&curves.ofPruning, &curves.ofSimilarity}) {
        for (const auto& [similarity, pruned, score] : *curve) {
            rows.push_back(scoreCells({similarity, pruned}, score));
        }
    }
    return scoreTable("Lead against false alarms", {{"similarity", "Similarity"}, {"prune", "Steps pruned"}},
                      std::move(rows));
}

} // namespace faultline::prediction
