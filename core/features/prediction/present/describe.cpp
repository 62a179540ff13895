#include "core/features/prediction/present/describe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/prediction/settings.h"

#include <fmt/format.h>

namespace faultline::prediction {
namespace {

std::string displayShare(std::optional<double> share) {
    return share ? formatNumber(100 * *share, 0) + "%" : "–";
}

std::string recordOf(const ChainResult& result) {
    const auto& training = result.chain->inTraining;
    const auto& tests = result.inTests;
    return fmt::format("In training, {} of {} led to a failure. In the tests: {} in time, {} late, {} false.",
                       training.right, counted(training.right + training.wrong, "alarm"), tests.inTime,
                       tests.late, tests.wrong);
}

std::string whatBecameOf(const Forecast& forecast, const Event& event) {
    const auto horizon = displayDuration(forecast.tuning.horizon);
    switch (event.classified.outcome) {
    case Outcome::hit: return "The node failed " + displayDuration(event.classified.lead) + " later.";
    case Outcome::late:
        return "The node's last sign of life came only " + displayDuration(event.classified.lead) + " later.";
    case Outcome::missed: return "The node failed with no alarm in the " + horizon + " before.";
    case Outcome::falseAlarm: return "The node did not fail within " + horizon + ".";
    case Outcome::open:
        return "Its lines end within " + horizon + ": it may be about to fail, or have just failed.";
    case Outcome::unjudged: break;
    }
    return "Not judged: the node was down already, was shut down or went down with the site.";
}

std::string ruleOf(const Chain& chain, const Trigger& trigger) {
    if (trigger.kept == 0) {
        return "Switched off.";
    }
    const auto steps =
        fmt::format("{} {} steps", trigger.kept < chain.steps.size() ? "the first" : "these", trigger.kept);
    const auto when = trigger.needed > 1 ? fmt::format("{} of {}, in order within {}", trigger.needed, steps,
                                                       displayDuration(chain.window))
                      : trigger.kept > 1 ? "any of " + steps
                                         : "the first step";
    return "Alarm at " + when + ".";
}

Phrase listOfHosts(const std::vector<std::string>& names) {
    constexpr std::size_t mostNamed = 20;
    const auto hosts = mapped<Phrase>(names, [](const std::string& name) { return Phrase(Host{name}); });
    return listed(hosts, mostNamed);
}

Value::Record baselinesOf(const Forecast& forecast) {
    Value::Record baselines;
    const auto rules = ruleTable(forecast).records();
    for (const auto& rule : std::span(rules.items()).subspan(1)) {
        baselines.emplace_back(rule["rule"].text(),
                               Value::Record(rule.fields().begin() + 1, rule.fields().end()));
    }
    return baselines;
}

} // namespace

std::vector<std::string> outcomesOfCount(std::size_t place) {
    using enum Outcome;
    const std::array<std::vector<Outcome>, 5> outcomes = {
        {{hit, late, missed}, {hit, late, falseAlarm}, {hit}, {falseAlarm}, {late}}};
    return mapped<std::string>(outcomes.at(place), [&](auto outcome) { return termOf(outcome).key; });
}

Tally tally(const Score& score) {
    const auto& [inTime, late, wrong] = score.alarms;
    return {
        {{"Recall", displayShare(score.recall()), Tone::plain,
          fmt::format("{} of {}", score.predicted, counted(score.failures, "failure"))},
         {"Precision", displayShare(score.alarms.precision()), Tone::plain,
          fmt::format("{} of {} in time", inTime, counted(score.alarms.all(), "alarm"))},
         {"Median lead", score.medianLeadSeconds ? formatNumber(*score.medianLeadSeconds, 0) + " s" : "–",
          Tone::plain, "to the last sign of life"},
         {"False alarms", formatNumber(static_cast<double>(wrong), 0), Tone::warning, "led to no failure"},
         {"Late alarms", formatNumber(static_cast<double>(late), 0), Tone::notice, "left no time to act"}}};
}

std::vector<Control> controls(const Forecast& forecast) {
    const auto longest = std::max<std::size_t>(
        2, maxOf(forecast.chains, [](const ChainResult& each) { return each.chain->steps.size(); }));
    const auto control = [](const Setting& setting, double value, double high, int decimals) {
        return Control{&setting, std::string(setting.key), value, setting.bounds.min, high, decimals};
    };
    return {control(setting::similarity, forecast.tuning.similarity, 1, 2),
            control(setting::prunedSteps, static_cast<double>(forecast.tuning.pruned),
                    static_cast<double>(longest - 1), 0)};
}

std::vector<Evidence> evidenceOf(const Forecast& forecast, const Event& event) {
    constexpr std::size_t mostLastLines = 6;
    const auto& log = *forecast.trial->log;
    const auto last = forecast.outages->activity->linesBefore(event.node, event.time, forecast.tuning.horizon,
                                                              mostLastLines);
    const auto rows = event.alarm ? linesOf(log, *event.alarm, forecast.chainOf(*event.alarm))
                                  : std::vector(last.begin(), last.end());
    return mapped(rows, [&](LogRow row) { return log.evidence(row); });
}

std::vector<std::string> clientsOf(const Forecast& forecast, const Event& event) {
    const auto* round = event.alarm ? forecast.trial->roundAt(event.time) : nullptr;
    const auto* service =
        round != nullptr ? round->training.model.service(forecast.snapshot().name(event.node)) : nullptr;
    return service != nullptr ? service->clients : std::vector<std::string>();
}

Section inspect(const ChainResult& result) {
    const auto& chain = *result.chain;
    return {fmt::format("Chain {}{}", result.id, chain.forServices ? ", of service nodes" : ""),
            {Remark{Tone::plain, ruleOf(chain, result.trigger)}, stepTable(chain),
             Remark{Tone::plain, recordOf(result)}}};
}

Section inspect(const Forecast& forecast, const Event& event) {
    const auto& snapshot = forecast.snapshot();
    const auto term = termOf(event.classified.outcome);
    Phrase sentence = Phrase(snapshot.host(event.node)) + ", " + displayTime(event.time) + ". ";
    if (event.alarm) {
        sentence +=
            fmt::format("{} of {} steps of chain {}. ", event.alarm->matched,
                        forecast.triggers[event.alarm->chain].kept, forecast.chainOf(*event.alarm).id());
    }
    Section section{"", {Remark{term.tone, sentence + whatBecameOf(forecast, event)}}};
    if (const auto jobs = jobsAtRisk(snapshot, forecast.outages->activity->jobs, event.node, event.time);
        !jobs.items().empty()) {
        section.blocks.emplace_back(Remark{Tone::plain, "Jobs at risk: " + jobs.text() + "."});
    }
    if (const auto clients = clientsOf(forecast, event); !clients.empty()) {
        section.blocks.emplace_back(
            Remark{Tone::plain, "Clients that followed it down before: " + listOfHosts(clients) + "."});
    }
    for (const auto place : evidenceOf(forecast, event)) {
        section.blocks.emplace_back(snapshot.quote(place));
    }
    return section;
}

Section inWords(const Forecast& forecast) {
    Section section{"", {headline(forecast)}};
    append(section.blocks, remarks(forecast));
    if (forecast.trial->shortfall.empty()) {
        section.blocks.insert(section.blocks.end(), {ruleTable(forecast), roundTable(*forecast.trial)});
    }
    return section;
}

std::vector<Section> describe(const ForecastPtr& forecast, std::size_t mostRows) {
    constexpr std::size_t mostChains = 20;
    std::vector sections = {inWords(*forecast)};
    sections[0].title = "Prediction";
    if (forecast->chains.empty() || !forecast->trial->shortfall.empty()) {
        return sections;
    }
    sections[0].blocks.emplace(sections[0].blocks.begin() + 1, tally(forecast->score));
    const auto shown = std::min(forecast->chains.size(), std::max(mostChains, mostRows));
    for (const auto& result : std::span(forecast->chains).first(shown)) {
        sections.push_back(inspect(result));
    }
    auto events = eventTable(forecast).rankedFromEnd("The latest alarms and misses").cutTo(mostRows);
    sections.push_back({"Topics and alarms", {topicTable(forecast->trial), std::move(events)}});
    return sections;
}

Value::Record toValue(const ForecastPtr& forecast, const Curves& curves) {
    const auto& trial = *forecast->trial;
    const auto& score = forecast->score;
    auto sentences =
        mapped<Value>(remarks(*forecast), [&](const auto& remark) { return remark.text.text(); });
    Value::List missed;
    for (const auto& event : forecast->events) {
        if (!event.alarm) {
            missed.emplace_back(
                Value::Record{{"node", forecast->snapshot().host(event.node)}, {"time", event.time}});
        }
    }
    return {{"simulated", forecast->snapshot().simulated()},
            {"summary", headline(*forecast).text.text()},
            {"recall", score.recall()},
            {"precision", score.alarms.precision()},
            {"median_lead_s", score.medianLeadSeconds},
            {"failures", score.failures},
            {"predicted", score.predicted},
            {"false_alarms", score.alarms.wrong},
            {"late_alarms", score.alarms.late},
            {"alarms_in_time", score.alarms.inTime},
            {"baseline", baselinesOf(*forecast)},
            {"remarks", std::move(sentences)},
            {"train_s", secondsOf(trial.train)},
            {"test_s", secondsOf(trial.test)},
            {"rounds", roundTable(trial).records()},
            {"chains", chainTable(forecast).records()},
            {"topics", topicTable(forecast->trial).records()},
            {"curve", tradeoffTable(curves).records()},
            {"alarms", alarmTable(forecast).records()},
            {"missed", std::move(missed)}};
}

} // namespace faultline::prediction
