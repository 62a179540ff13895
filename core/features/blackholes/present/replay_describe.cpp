#include "core/base/number.h"
#include "core/base/parallel.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/blackholes/replay.h"
#include "core/features/blackholes/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::blackholes {
namespace {

std::size_t deservedDrains(const RuleResult& replayed) {
    return countIf(replayed.drains, &RuleResult::Drain::deserved);
}

Table ruleTable(const Replay& replay) {
    auto rows = mapped(replay.others, [&](const auto& other) {
        return Value::List{other.rule.failures, other.saved, other.healthyHours, other.drains.size(),
                           deservedDrains(other)};
    });
    return tableOf("With other numbers of failures",
                   {{"failures", "Quick failures"},
                    {"jobs_saved", "Jobs saved"},
                    {"healthy_node_hours_idled", "Healthy node-hours idled"},
                    {"drains", "Drains"},
                    {"deserved_drains", "Of black holes"}},
                   std::move(rows), 0);
}

} // namespace

Replay compare(HolesPtr holes, const Scope& scope, const Settings& settings) {
    constexpr std::size_t mostFailures = 8;
    const Rule rule(settings);
    std::vector<RuleResult> all(mostFailures + (rule.failures > mostFailures ? 1 : 0), RuleResult{rule});
    parallelFor(all.size(), [&](std::size_t at) {
        auto other = rule;
        other.failures = at < mostFailures ? at + 1 : rule.failures;
        all[at] = replay(*holes, scope, other);
    });
    auto chosen = all[std::min(rule.failures, all.size()) - 1];
    return {std::move(holes), std::move(chosen), std::move(all)};
}

Phrase sentenceOf(const RuleResult& replayed) {
    const auto& rule = replayed.rule;
    return fmt::format("Had a node been drained for {} after {} in a row from {} within {}, that would have "
                       "saved {} of the {} that black holes killed, "
                       "and idled {} healthy node-hours. Of {}, {} would have met a black hole.",
                       displayDuration(rule.drainedFor), counted(rule.failures, "quick failure"),
                       counted(rule.users, "user"), displayDuration(rule.window),
                       formatNumber(static_cast<double>(replayed.saved), 0), counted(replayed.lost, "job"),
                       formatNumber(replayed.healthyHours, 0), counted(replayed.drains.size(), "drain"),
                       deservedDrains(replayed));
}

Table drainTable(const ReplayPtr& replay) {
    using D = const RuleResult::Drain&;
    const auto of = [replay](const auto& cell) {
        return [replay, cell](std::size_t row) -> Value { return cell(replay->chosen.drains[row]); };
    };
    return {"Drains that it would have made",
            replay->chosen.drains.size(),
            {{"node", "Node", of([replay](D d) { return replay->holes->snapshot().host(d.node); })},
             {"start", "Drained", of([](D d) { return d.period.start; })},
             {"end", "Back", of([](D d) { return d.period.end; }), 0, Audience::programs},
             {"was", "It was", of([](D d) {
                  return d.deserved ? Term{"black_hole", "A black hole", Tone::bad}
                                    : Term{"healthy", "Healthy", Tone::good};
              })},
             {"jobs_saved", "Jobs saved", of([](D d) { return d.saved; })},
             {"healthy_hours", "Healthy hours idled", of([](D d) { return d.healthyHours; }), 1}},
            [replay](std::size_t row) { return Ref(replay->chosen.drains[row].node); }};
}

Figure tradeOff(const ReplayPtr& replay) {
    Figure figure{"Saved against idled, by the number of failures"};
    Chart chart{{"Healthy node-hours idled", 0, 1}, {"Jobs saved", 0, 1, Axis::Scale::count}};
    Series line{Series::Style::line, Tone::plain};
    Series chosen{Series::Style::points, Tone::accent};
    for (std::uint32_t at = 0; at < replay->others.size(); ++at) {
        const auto& other = replay->others[at];
        line.points.push_back({other.healthyHours, static_cast<double>(other.saved), {{}, at}});
        chart.x.max = std::max(chart.x.max, other.healthyHours * 1.06);
        if (other.rule.failures == replay->chosen.rule.failures) {
            chosen.points.push_back(line.points.back());
        }
    }
    chart.x.min = -chart.x.max / 30;
    chart.y.max = std::max(static_cast<double>(replay->chosen.lost) * 1.12, 1.0);
    chart.guides.push_back({.label = "all that were lost",
                            .at = static_cast<double>(replay->chosen.lost),
                            .along = Guide::Along::y,
                            .dashed = true});
    chart.series = {line, {Series::Style::points, Tone::plain, line.points}, chosen};
    figure.body = std::move(chart);
    figure.legend = {{Tone::accent, "this rule"}};
    figure.explain = [replay](std::uint32_t key) -> Phrase {
        const auto& other = replay->others.at(key);
        return fmt::format("After {}:\n{} saved, {} healthy node-hours idled",
                           counted(other.rule.failures, "quick failure"), counted(other.saved, "job"),
                           formatNumber(other.healthyHours, 0));
    };
    return figure;
}

std::vector<Control> replayControls(const Settings& settings) {
    const auto control = [&](const Setting& setting, double high) {
        return Control{&setting, std::string(setting.key), settings.number(setting), 1, high, 0};
    };
    return {control(setting::replayFailures, 10), control(setting::replayUsers, 5),
            control(setting::replayWindow, 360), control(setting::replayRepair, 48)};
}

Section describe(const ReplayPtr& replay, std::size_t mostRows) {
    Section section{"Replay of a drain rule", {Remark{Tone::plain, sentenceOf(replay->chosen)}}};
    if (!replay->holes->attempts->knowsUsers) {
        section.blocks.emplace_back(Remark{
            Tone::warning, "The jobs name no users, so the rule was replayed without that condition."});
    }
    section.blocks.emplace_back(ruleTable(*replay));
    section.blocks.emplace_back(drainTable(replay).slice(0, mostRows));
    return section;
}

Value::Record toValue(const ReplayPtr& replay) {
    const auto& chosen = replay->chosen;
    const auto& rule = chosen.rule;
    return {{"rule", Value::Record{{"failures", rule.failures},
                                   {"users", rule.users},
                                   {"window_s", secondsOf(rule.window)},
                                   {"drained_s", secondsOf(rule.drainedFor)}}},
            {"jobs_lost", chosen.lost},
            {"jobs_saved", chosen.saved},
            {"healthy_node_hours_idled", chosen.healthyHours},
            {"drains", drainTable(replay).records()},
            {"others", ruleTable(*replay).records()}};
}

} // namespace faultline::blackholes
