#include "core/features/correlation/present/describe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/correlation/outcomes.h"
#include "core/features/correlation/settings.h"
#include "core/features/failures/marked.h"
#include "core/features/failures/present/describe.h"

#include <fmt/format.h>

#include <map>

namespace faultline::correlation {
namespace {

Remark remarkOn(const Outcome& outcome, const std::string& what) {
    auto text = fmt::format("{} {}", counted(*outcome.observed, "pair"), what);
    if (outcome.expected) {
        text += ", where chance gives " + formatNumber(*outcome.expected, *outcome.expected < 1 ? 2 : 1);
    }
    if (outcome.p) {
        text += fmt::format(": {} (p = {:.2g})",
                            outcome.significant() ? "more than chance" : "no more than chance explains",
                            *outcome.p);
    }
    return {outcome.significant() ? Tone::warning : Tone::plain, text + "."};
}

/// A remark if one user ran the jobs of most of the job incidents.
std::optional<Remark> remarkOnUser(const Correlation& correlation) {
    std::map<std::string_view, std::size_t> ofUser;
    std::size_t total = 0;
    for (const auto& incident : correlation.incidents) {
        if (incident.kind == Incident::Kind::job) {
            ++ofUser[correlation.snapshot().records().jobs[*incident.job].user];
            ++total;
        }
    }
    for (const auto& [user, count] : ofUser) {
        if (!user.empty() && count > 1 && count * 2 > total) {
            return Remark{Tone::warning,
                          fmt::format("One user, {}, ran the job in {} of the {} incidents of jobs.", user,
                                      count, total)};
        }
    }
    return std::nullopt;
}

/// The number of failures, with any caveat, and the rates.
Facts ratesInBrief(const failures::Reliability& reliability) {
    auto rates = failures::rates(reliability);
    rates.layout = Facts::Layout::inLine;
    auto count = Value(reliability.failures.size()).text(0);
    if (reliability.cannotTell()) {
        count = "cannot tell";
    } else if (reliability.seenOnlyByJobs) {
        count += " (only from jobs of one node)";
    } else if (reliability.mayMissOutages()) {
        count = "at least " + count;
    } else if (reliability.knowsOnlyFailedNodes()) {
        count += " (fleet size unknown: rates may be too high)";
    }
    rates.items.insert(rates.items.begin(), {"Failures", count});
    return rates;
}

} // namespace

Remark remarkOn(const Snapshot& snapshot, const Hotspot& spot) {
    return {Tone::bad,
            nameOfSpot(snapshot, spot) + fmt::format(" is a hotspot: {} where its share is {} (q = {:.2g}).",
                                                     counted(spot.failures, "failure"),
                                                     formatNumber(spot.expected, 1), spot.q)};
}

Remark remarkOn(const Correlation& correlation, const Incident& incident) {
    return {termOf(incident.kind).tone,
            displayTime(incident.period.start) + ": " + sentenceOf(correlation, incident)};
}

std::vector<std::size_t> largestIncidents(const Correlation& correlation, std::size_t count) {
    auto rows = sortedIndexes(correlation.incidents.size(), std::greater(),
                              [&](std::size_t at) { return correlation.incidents[at].nodes.size(); });
    rows.resize(std::min(count, rows.size()));
    std::ranges::sort(rows);
    return rows;
}

std::vector<Remark> headlines(const Correlation& correlation) {
    constexpr std::size_t mostOfEach = 4;
    auto remarks = mapped(firstOf(correlation.hotspots, mostOfEach),
                          [&](const Hotspot& spot) { return remarkOn(correlation.snapshot(), spot); });
    for (const auto at : largestIncidents(correlation, mostOfEach)) {
        // Two neighbours that fail together are often chance.
        if (correlation.incidents[at].nodes.size() > 2) {
            remarks.push_back(remarkOn(correlation, correlation.incidents[at]));
        }
    }
    return remarks;
}

std::vector<Remark> findings(const Correlation& correlation, const Significance* significance) {
    const auto outcomes = outcomesOf(correlation, significance);
    const auto levels = std::span(outcomes).subspan(1, correlation.spatial.size());
    std::vector<Remark> remarks;
    if (const auto tooFew = tooFewRemark(correlation); !tooFew.empty()) {
        remarks.push_back({Tone::unknown, tooFew});
    }
    if (correlation.reliability->cannotTell()) {
        return remarks;
    }
    if (correlation.timesAreTooCoarse()) {
        remarks.push_back({Tone::unknown, coarseRemark(correlation)});
    } else {
        remarks.push_back(remarkOn(outcomes[0], fmt::format("of the {} started within {} on different nodes",
                                                            counted(correlation.failureCount(), "failure"),
                                                            displayDuration(correlation.window))));
    }
    if (correlation.reliability->seenOnlyByJobs) {
        remarks.push_back({Tone::unknown, std::string(onlyJobs)});
        return remarks;
    }
    for (std::size_t level = 0; level < levels.size(); ++level) {
        // The spines of a fabric are one group, which every pair shares.
        if (levels.size() == 1 || correlation.snapshot().topology().groupsAt(level).size() > 1) {
            remarks.push_back(remarkOn(levels[level], "also shared a " + levels[level].level));
        }
    }
    if (levels.empty()) {
        remarks.push_back({Tone::unknown, std::string(noTopology)});
    }
    remarks.push_back(correlation.logical ? remarkOn(outcomes.back(), "also ran one job")
                                          : Remark{Tone::unknown, noJobs()});

    if (auto remark = remarkOnUser(correlation)) {
        remarks.push_back(std::move(*remark));
    }
    const auto crashingJobs = countIf(correlation.incidents, [](const Incident& incident) {
        return incident.kind == Incident::Kind::job && incident.nodes.size() > 2;
    });
    if (crashingJobs > 0 && std::ranges::any_of(levels, &Outcome::significant)) {
        remarks.push_back(
            {Tone::notice, fmt::format("Jobs run on neighbouring nodes, so the {} that took several nodes "
                                       "down also count{} as spatial.",
                                       counted(crashingJobs, "job"), crashingJobs == 1 ? "s" : "")});
    }
    return remarks;
}

Section inBrief(const Correlation& correlation, const Significance* significance) {
    auto rates = ratesInBrief(*correlation.reliability);
    if (const auto tooFew = tooFewRemark(correlation); !tooFew.empty()) {
        return {"", {std::move(rates), Remark{Tone::unknown, tooFew}}};
    }
    const auto inFigures = [&](const Outcome& outcome) {
        const auto chance =
            outcome.expected
                ? "chance " + formatNumber(*outcome.expected, *outcome.expected < 10 ? 1 : 0) + ", "
                : "";
        return fmt::format("{} ({}p {})", Value(outcome.observed).text(0), chance,
                           outcome.p ? fmt::format("{:.2g}", *outcome.p)
                                     : (significance != nullptr ? "unknown" : "…"));
    };
    const auto outcomes = outcomesOf(correlation, significance);
    const auto rack = correlation.snapshot().topology().rackLevel();
    return {"",
            {std::move(rates),
             Facts{"",
                   {{"Pairs within " + displayDuration(correlation.window), inFigures(outcomes.front())},
                    {"Also of one " + (rack ? outcomes[*rack + 1].level : "rack"),
                     rack ? inFigures(outcomes[*rack + 1]) : "no topology"},
                    {"Also of one job", correlation.logical ? inFigures(outcomes.back()) : "no jobs"}}}}};
}

Section inWords(const Correlation& correlation, const Significance* significance) {
    Section section;
    for (const auto& some :
         {findings(correlation, significance), headlines(correlation),
          failures::headlines(*correlation.reliability), failures::caveats(*correlation.reliability)}) {
        section.blocks.insert(section.blocks.end(), some.begin(), some.end());
    }
    if (significance != nullptr && !significance->suspects.empty()) {
        section.blocks.insert(section.blocks.end(),
                              {Remark{Tone::warning, "Nodes keep failing under these users and jobs:"},
                               suspectTable(*significance)});
    }
    return section;
}

std::vector<Control> controls(const Settings& settings) {
    const auto& window = setting::correlationWindow;
    return {{&window, std::string(window.key), settings.number(window), 0, 240, 1}};
}

Section describe(const Significance& significance, std::size_t mostRows) {
    const auto& correlation = significance.correlation;
    Section section{"Correlation of failures"};
    append(section.blocks, findings(*correlation, &significance));
    if (correlation->hotspots.empty() && !correlation->reliability->seenOnlyByJobs &&
        !correlation->spatial.empty() && correlation->failureCount() >= leastToJudge) {
        section.blocks.emplace_back(Remark{Tone::plain, "No component is a hotspot."});
    }
    const auto& incidents = correlation->incidents;
    auto bySize = sortedIndexes(incidents.size(), std::greater(),
                                [&](std::size_t at) { return incidents[at].nodes.size(); });
    section.blocks.insert(
        section.blocks.end(),
        {hotspotTable(correlation).cutTo(mostRows), suspectTable(significance).cutTo(mostRows),
         incidentTable(correlation).ranked("The largest incidents", std::move(bySize)).cutTo(mostRows)});
    if (incidents.size() > mostRows) {
        section.blocks.emplace_back(
            Remark{Tone::plain, "`faultline correlate --format csv` lists them all."});
    }
    return section;
}

std::vector<Section> inspect(const Correlation& correlation, Ref subject) {
    constexpr std::size_t mostListed = 10;
    const auto& topology = correlation.snapshot().topology();
    const auto holds = [&](Ref place, NodeId node) { return failures::isPartOf(node, place, topology); };
    Section section{"Shared failures"};
    for (const auto& spot : correlation.hotspots) {
        if (spot.subject == subject ||
            (subject.kind == Ref::Kind::node && holds(spot.subject, idAt<NodeId>(subject.id)))) {
            section.blocks.emplace_back(remarkOn(correlation.snapshot(), spot));
        }
    }
    for (auto incident = correlation.incidents.rbegin();
         incident != correlation.incidents.rend() && section.blocks.size() < mostListed; ++incident) {
        if (std::ranges::any_of(incident->nodes, [&](NodeId node) { return holds(subject, node); })) {
            section.blocks.emplace_back(remarkOn(correlation, *incident));
        }
    }
    return section.blocks.empty() ? std::vector<Section>() : std::vector{std::move(section)};
}

} // namespace faultline::correlation
