#include "core/features/summary/feature.h"

#include "core/base/text.h"
#include "core/features/failures/feature.h"
#include "core/features/failures/present/availability.h"
#include "core/features/summary/decisions.h"
#include "core/features/summary/period.h"
#include "core/features/summary/timeline.h"
#include "core/features/verdicts/coverage.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/feature.h"
#include "core/features/verdicts/opening.h"

namespace faultline::summary {
namespace {

using Place = SummaryPart::Place;
constexpr const char* allFindings = "All findings";

bool judgesAny(const verdicts::Verdicts& decided) {
    return decided.count(NodeAction::notTested) < decided.shown.size();
}

SummaryPart conclusionPart(const verdicts::Verdicts& decided) {
    static constexpr std::array<std::string_view, nodeActionCount> meanings = {
        "Take out of service", "Hold back and test again", "Keep an eye on it", "No fault is open",
        "Too little to judge by"};
    Section section{"Summary", {verdicts::conclusionOf(decided)}};
    if (judgesAny(decided)) {
        auto tally = verdicts::tallyOf(decided);
        for (std::size_t at = 0; at < nodeActionCount; ++at) {
            tally.counts.at(at).detail = meanings.at(at);
        }
        section.blocks.emplace_back(std::move(tally));
    }
    return {Place::conclusion, std::move(section)};
}

/// Whether it only says why a node is to be drained or retested, as the decisions do.
bool repeatsADecision(const verdicts::Verdicts& decided, const findings::Finding& finding) {
    if (finding.focus.kind != Ref::Kind::node) {
        return false;
    }
    const auto action = decided.of(idAt<NodeId>(finding.focus.id)).action();
    return action <= NodeAction::retest && finding.remark.tone == termOf(action).tone;
}

std::optional<Remark> lackingEvidence(const Request& request) {
    std::vector<Phrase> lacking;
    for (const auto& each : verdicts::coverageFor(request)) {
        if (each.extent.empty()) {
            lacking.emplace_back(!each.noun.empty() ? std::string(each.noun) : lower(each.kind.label));
        }
    }
    return lacking.empty()
               ? std::nullopt
               : std::optional(Remark{Tone::unknown, "The case lacks " + listed(lacking, 12) + "."});
}

/// As the Overview opens. What it says of the evidence is of all nodes, so a report on some leaves that out.
verdicts::Opening openingOfReport(const Request& request, const verdicts::Verdicts& decided) {
    auto opening = request.scope == decided.request.scope
                       ? verdicts::openingOf(decided)
                       : verdicts::Opening{.findings = verdicts::findingsOf(decided)};
    std::erase_if(opening.findings,
                  [conclusion = verdicts::conclusionOf(decided).text.text()](const auto& finding) {
                      return finding.remark.text.text().starts_with(conclusion);
                  });
    return opening;
}

std::vector<SummaryPart> openingParts(const Request& request) {
    constexpr std::size_t mostLines = 12;
    const auto decided = verdicts::verdictsFor(request);
    SummaryPart shared{Place::decisions, {"Problems that need a closer look"}, allFindings, 4};
    SummaryPart others{Place::findings, {"Also found"}, allFindings, mostLines};
    SummaryPart limits{Place::limits, {"What this report cannot tell"}, {}, 4};
    if (const auto lacking = lackingEvidence(request)) {
        limits.section.blocks.emplace_back(*lacking);
    }
    std::vector parts = {conclusionPart(*decided)};
    auto opening = openingOfReport(request, *decided);
    if (opening.lead && !opening.findings.empty()) {
        auto& blocks = parts[0].section.blocks;
        blocks.insert(blocks.begin() + 1, std::move(opening.findings[0].remark));
        opening.findings.erase(opening.findings.begin());
    }
    for (auto& finding : opening.findings) {
        if (!repeatsADecision(*decided, finding)) {
            const auto tone = finding.remark.tone;
            auto& part = tone == Tone::bad ? shared : (tone == Tone::unknown ? limits : others);
            part.section.blocks.emplace_back(std::move(finding.remark));
        }
    }
    if (auto table = decisionTable(decided); table.rows > 0) {
        table.title.clear();
        parts.push_back({Place::decisions, {"Decisions", {std::move(table)}}, {}, mostLines});
    }
    if (auto figure = timelineOf(request, *decided); figure.absence.empty()) {
        parts.push_back({Place::timeline, {"Timeline", {std::move(figure)}}});
    } else if (decided->shown.size() > 1 && judgesAny(*decided)) {
        parts.push_back({Place::timeline, {"The nodes at a glance", {verdicts::verdictMap(decided)}}});
    }
    parts.insert(parts.end(), {std::move(shared), std::move(others), std::move(limits)});
    return parts;
}

Chapter::Content findingsChapter(const Request& request) {
    const auto decided = verdicts::verdictsFor(request);
    Section section{allFindings};
    for (auto opening = openingOfReport(request, *decided); auto& finding : opening.findings) {
        section.blocks.emplace_back(std::move(finding.remark));
    }
    if (judgesAny(*decided)) {
        addFigures(section, {verdicts::verdictMap(decided)});
    }
    section.blocks.emplace_back(nodesOfDecisions(*decided));
    const bool saysNothing = section.blocks.size() == 1;
    return saysNothing ? Chapter::Content() : Chapter::Content{.sections = {std::move(section)}};
}

Value::Record summaryData(const Request& request) {
    const auto decided = verdicts::verdictsFor(request);
    const auto period = periodCovered(request);
    auto data = verdicts::findingsToValue(*decided);
    data.emplace_back("period", period ? Value(Value::Record{{"start", period->start}, {"end", period->end}})
                                       : Value());
    data.emplace_back("availability", failures::availabilityToValue(*failures::reliabilityFor(request)));
    data.emplace_back("decisions", decisionTable(decided).records());
    return data;
}

constexpr std::array chapters = {
    Chapter{"summary", "Summary", page::overview, findingsChapter, summaryData, false}};

} // namespace

constinit const Feature feature{.summary = openingParts, .chapters = chapters};

} // namespace faultline::summary
