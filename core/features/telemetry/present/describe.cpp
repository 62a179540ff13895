#include "core/features/telemetry/present/describe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::telemetry {
namespace {

Remark summaryOf(const Findings& findings) {
    const auto& frame = *findings.correlations->frame;
    const auto& pairs = findings.correlations->pairs;
    auto text =
        fmt::format("{} of {}, in bins of {}. ", counted(findings.correlations->metrics.size(), "metric"),
                    frame.level == systemLevel ? "the system" : counted(frame.members.size(), frame.noun()),
                    displayDuration(frame.step));
    const auto beyond =
        std::ranges::count_if(pairs, [&](const auto& each) { return !each.couldBeChance(findings.alpha); });
    const auto lacking = std::ranges::count_if(pairs, [](const auto& each) { return !each.r; });
    if (pairs.empty()) {
        text += "There is no other to correlate it with.";
    } else if (lacking == std::ssize(pairs)) {
        text += fmt::format("No pair has an r. For {} and {}, {}.", frame.metrics[pairs[0].pair.a].name,
                            frame.metrics[pairs[0].pair.b].name, pairs[0].reason);
    } else {
        text += fmt::format("Of {}, {} beyond chance (p < {}){}.", counted(pairs.size(), "pair"),
                            beyond == 1 ? "1 is" : fmt::format("{} are", beyond), findings.alpha,
                            lacking > 0 ? fmt::format(", and there is no r for {}", lacking) : "");
    }
    return {Tone::plain, text};
}

} // namespace

std::vector<std::size_t> strongestFirst(const Correlations& correlations, double alpha) {
    return sortedIndexes(correlations.pairs.size(), std::greater(), [&](std::size_t at) {
        const auto& pair = correlations.pairs[at];
        return std::pair(!pair.couldBeChance(alpha), pair.r ? std::abs(*pair.r) : -1);
    });
}

std::string inWords(const Coefficient& coefficient, double alpha) {
    if (!coefficient.r) {
        return "no r: " + coefficient.reason;
    }
    const auto& p = coefficient.p;
    return fmt::format("r = {:.3f} over {}, {}{}", *coefficient.r, counted(coefficient.n, "bin"),
                       !p ? "too short for a p" : (*p < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", *p)),
                       coefficient.couldBeChance(alpha) ? ": could be chance" : "");
}

std::string inWords(const Frame& frame, const Lagged& lagged) {
    if (!lagged.strongest) {
        return "No lag has an r";
    }
    const auto [lag, r, n] = *lagged.strongest;
    if (lag == Duration()) {
        return fmt::format("Strongest with no lag (r = {:.2f})", r);
    }
    const auto [first, second] = lag > Duration() ? lagged.pair : SignalPair{lagged.pair.b, lagged.pair.a};
    return fmt::format("{} follows {} by {} (r = {:.2f})", frame.metrics[second].name,
                       frame.metrics[first].name, displayDuration(std::chrono::abs(lag)), r);
}

std::vector<Remark> headlines(const Findings& findings) {
    constexpr std::size_t mostNamed = 3;
    std::vector<Remark> remarks;
    const auto peerOutliers = peerOutliersIn(*findings.peers);
    for (const auto& outlier : firstOf(peerOutliers, mostNamed)) {
        remarks.push_back({Tone::warning, outlier.sentence});
    }
    if (peerOutliers.size() > mostNamed) {
        remarks.push_back(
            {Tone::plain, counted(peerOutliers.size(), "sensor") + " in all are unlike their peers."});
    }
    std::size_t named = 0;
    for (const auto& course : *findings.courses) {
        const auto& signal = course.frame->metrics[course.signal];
        const auto& before = course.before;
        if (before.isClear() && ++named <= mostNamed) {
            const int decimals = decimalsFor(*before.margin, 2);
            remarks.push_back(
                {Tone::notice, fmt::format("In the {} before {}, {} was {} ± {}{} {} that of healthy peers.",
                                           displayDuration(course.lead), counted(before.failures, "failure"),
                                           signal.name, formatNumber(std::abs(before.mean), decimals),
                                           formatNumber(*before.margin, decimals),
                                           signal.unit.empty() ? "" : " " + signal.unit,
                                           before.mean > 0 ? "above" : "below")});
        }
    }
    return remarks;
}

Section describe(const Findings& findings, std::size_t mostRows) {
    const auto& frame = findings.correlations->frame;
    Section section{"Telemetry", {summaryOf(findings)}};
    append(section.blocks, headlines(findings));
    append(section.blocks, frame->remarks);
    for (const auto& table : {signalTable(frame),
                              correlationTable(findings.correlations, findings.lags, findings.alpha)
                                  .pick(strongestFirst(*findings.correlations, findings.alpha)),
                              peerTable(findings.peers), stuckSensorTable(*frame),
                              courseTable(findings.courses), queueTable(*frame), eventTable(*frame)}) {
        section.blocks.emplace_back(table.cutTo(mostRows));
    }
    return section;
}

Section describe(const MemberPairsPtr& paired, std::size_t mostRows) {
    const auto& pairs = paired->pairs;
    const auto& frame = *paired->frame;
    const auto having = frame.metrics[paired->signal].memberCount();
    auto text = fmt::format(
        "{}{}, in bins of {}: ", paired->compared < having ? fmt::format("{} of ", paired->compared) : "",
        counted(having, frame.noun()), displayDuration(frame.step));
    if (pairs.empty()) {
        text += "no two of them vary over three shared bins, so there is no r.";
    } else {
        text += fmt::format("the median r of {} is {:.2f}, and it is above 0.5 for {}.",
                            counted(pairs.size(), "pair"),
                            (pairs[pairs.size() / 2].r + pairs[(pairs.size() - 1) / 2].r) / 2,
                            std::ranges::count_if(pairs, [](const auto& pair) { return pair.r > 0.5; }));
    }
    Section section{"Correlation between components", {Remark{Tone::plain, text}}};
    section.blocks.emplace_back(pairTable(paired).cutTo(mostRows));
    return section;
}

Value::Record toValue(const Findings& findings) {
    const auto& frame = findings.correlations->frame;
    Value::List lags;
    for (const auto& [pair, strongest, curve] : findings.lags) {
        if (strongest) {
            lags.emplace_back(Value::Record{{"a", frame->metrics[pair.a].name},
                                            {"b", frame->metrics[pair.b].name},
                                            {"lag_s", secondsOf(strongest->lag)},
                                            {"r", strongest->r},
                                            {"n", strongest->n}});
        }
    }
    return {
        {"level", frame->level},
        {"levels", Value::listOf(frame->levels)},
        {"resolution_s", secondsOf(frame->step)},
        {"metrics", signalTable(frame).records()},
        {"correlations", correlationTable(findings.correlations, findings.lags, findings.alpha).records()},
        {"lags", std::move(lags)},
        {"unlike_peers", peerTable(findings.peers).records()},
        {"stuck_sensors", stuckSensorTable(*frame).records()},
        {"before_failures", courseTable(findings.courses).records()},
        {"queues", queueTable(*frame).records()},
        {"events", eventTable(*frame).records()},
        {"remarks", mapped<Value>(frame->remarks, &Remark::text)}};
}

} // namespace faultline::telemetry
