// What a reader wants first: the summary, the verdicts and what to do.
#include "core/base/text.h"
#include "core/features/verdicts/coverage.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/history.h"
#include "core/report/actions.h"
#include "core/report/chapters.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::report {
namespace {

Chapter summaryChapter(Workbench& workbench, const Request& request) {
    const auto decided = workbench.verdicts().decide(request);
    Section section{"Summary", {verdicts::conclusionOf(*decided), verdicts::tallyOf(*decided)}};
    std::vector<Phrase> lacking;
    for (const auto& each : verdicts::coverageOf(*decided)) {
        if (each.extent.empty()) {
            lacking.emplace_back(each.kind.key == "nccl" ? std::string(each.kind.label)
                                                         : lower(each.kind.label));
        }
    }
    for (auto& finding : verdicts::findingsOf(*decided)) {
        section.blocks.emplace_back(std::move(finding.remark));
    }
    if (!lacking.empty()) {
        section.blocks.emplace_back(Remark{Tone::unknown, "The case lacks " + listed(lacking, 12) + "."});
    }
    addFigures(section, {verdicts::verdictMap(decided)});
    return {.sections = {std::move(section)}};
}

Value::Record summaryData(Workbench& workbench, const Request& request) {
    return verdicts::findingsToValue(*workbench.verdicts().decide(request));
}

Chapter verdictsChapter(Workbench& workbench, const Request& request) {
    constexpr std::size_t mostListed = 300;
    constexpr std::size_t mostDetailed = 25;
    constexpr std::size_t mostInHistory = 60;
    const auto decided = workbench.verdicts().decide(request);
    if (decided->shown.empty()) {
        return {};
    }
    const auto urgent = decided->count(NodeAction::drain) + decided->count(NodeAction::retest);
    auto table = verdicts::verdictTable(decided).slice(0, std::min(urgent, mostListed));
    table.title = urgent > mostListed
                      ? fmt::format("To drain or retest (the first {} of {})", mostListed, urgent)
                      : "To drain or retest";
    Section section{"Verdicts", {std::move(table), verdicts::hostlistsOf(*decided)}};
    for (const auto at : decided->shown) {
        if (const auto& verdict = decided->all[at];
            verdict.overrule != nullptr && verdict.action() > NodeAction::retest) {
            section.blocks.emplace_back(
                Remark{Tone::accent, Phrase(decided->hostOf(verdict)) +
                                         fmt::format(" is {}. ", lower(termOf(verdict.action()).label)) +
                                         verdicts::summaryOf(*decided, verdict)});
        }
    }

    Section detail{"Why each node is drained"};
    const auto drains = decided->with(NodeAction::drain);
    for (const auto* verdict : std::span(drains).first(std::min(drains.size(), mostDetailed))) {
        auto blocks = verdicts::inspect(*decided, *verdict).blocks;
        if (auto* toDo = std::get_if<Facts>(blocks.data())) {
            toDo->title =
                fmt::format("{}: {}", decided->hostOf(*verdict).name, verdict->mainReason()->title());
            toDo->layout = Facts::Layout::list;
        } else {
            detail.blocks.emplace_back(Facts{decided->hostOf(*verdict).name,
                                             {{"To do", verdicts::remedyOf(*verdict)}},
                                             Facts::Layout::list});
        }
        std::ranges::move(blocks, std::back_inserter(detail.blocks));
    }
    Chapter chapter{.sections = {std::move(section)}, .tables = {verdicts::verdictTable(decided)}};
    if (!drains.empty()) {
        chapter.sections.push_back(std::move(detail));
    }
    if (const auto history = verdicts::historyTable(decided); history.rows > 0) {
        auto first = history.slice(0, mostInHistory);
        first.title = history.rows > mostInHistory
                          ? fmt::format("The first {} of {}; the xlsx and JSON reports have them all",
                                        mostInHistory, history.rows)
                          : "";
        chapter.sections.push_back({history.title, {std::move(first)}});
        chapter.tables.push_back(history);
    }
    return chapter;
}

Value::Record verdictsData(Workbench& workbench, const Request& request) {
    return {{"verdicts", verdicts::verdictTable(workbench.verdicts().decide(request)).records()}};
}

Chapter actionsChapter(Workbench& workbench, const Request& request) {
    constexpr std::size_t mostDrafts = 12;
    const auto actions = actionsFor(*workbench.verdicts().decide(request), request.settings);
    return actions.exclude.empty()
               ? Chapter()
               : Chapter{.sections = {describe(actions, mostDrafts)}, .tables = {commandTable(actions)}};
}

Value::Record actionsData(Workbench& workbench, const Request& request) {
    return {{"actions", toValue(actionsFor(*workbench.verdicts().decide(request), request.settings))}};
}

} // namespace

const Part summaryPart{"summary", "Summary", page::overview, summaryChapter, summaryData, false};
const Part verdictsPart{"verdicts", "Verdicts and their reasons", {}, verdictsChapter, verdictsData, false};
const Part actionsPart{"actions", "Commands and health reports", {}, actionsChapter, actionsData, false};

} // namespace faultline::report
