#include "core/features/verdicts/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/verdicts/actions.h"
#include "core/features/verdicts/coverage.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/history.h"
#include "core/findings/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::verdicts {
namespace {

Chapter::Content summaryChapter(const Request& request) {
    const auto decided = verdictsFor(request);
    Section section{"Summary", {conclusionOf(*decided), tallyOf(*decided)}};
    std::vector<Phrase> lacking;
    for (const auto& each : coverageFor(request)) {
        if (each.extent.empty()) {
            lacking.emplace_back(!each.noun.empty() ? std::string(each.noun) : lower(each.kind.label));
        }
    }
    for (auto& finding : findingsOf(*decided)) {
        section.blocks.emplace_back(std::move(finding.remark));
    }
    if (!lacking.empty()) {
        section.blocks.emplace_back(Remark{Tone::unknown, "The case lacks " + listed(lacking, 12) + "."});
    }
    addFigures(section, {verdictMap(decided)});
    return {.sections = {std::move(section)}};
}

Value::Record summaryData(const Request& request) {
    return findingsToValue(*verdictsFor(request));
}

Chapter::Content verdictsChapter(const Request& request) {
    constexpr std::size_t mostListed = 300;
    constexpr std::size_t mostDetailed = 25;
    constexpr std::size_t mostInHistory = 60;
    const auto decided = verdictsFor(request);
    if (decided->shown.empty()) {
        return {};
    }
    const auto urgent = decided->count(NodeAction::drain) + decided->count(NodeAction::retest);
    auto table = verdictTable(decided).slice(0, std::min(urgent, mostListed));
    table.title = urgent > mostListed
                      ? fmt::format("To drain or retest (the first {} of {})", mostListed, urgent)
                      : "To drain or retest";
    Section section{"Verdicts", {std::move(table), hostlistsOf(*decided)}};
    for (const auto at : decided->shown) {
        if (const auto& verdict = decided->all[at];
            verdict.overrule != nullptr && verdict.action() > NodeAction::retest) {
            section.blocks.emplace_back(
                Remark{Tone::accent, Phrase(decided->hostOf(verdict)) +
                                         fmt::format(" is {}. ", lower(termOf(verdict.action()).label)) +
                                         summaryOf(*decided, verdict)});
        }
    }

    Section detail{"Why each node is drained"};
    const auto drains = decided->with(NodeAction::drain);
    for (const auto* verdict : firstOf(drains, mostDetailed)) {
        auto blocks = inspect(*decided, *verdict).blocks;
        if (auto* toDo = std::get_if<Facts>(blocks.data())) {
            toDo->title =
                fmt::format("{}: {}", decided->hostOf(*verdict).name, verdict->mainReason()->title());
            toDo->layout = Facts::Layout::list;
        } else {
            detail.blocks.emplace_back(
                Facts{decided->hostOf(*verdict).name, {{"To do", remedyOf(*verdict)}}, Facts::Layout::list});
        }
        append(detail.blocks, std::move(blocks));
    }
    Chapter::Content chapter{.sections = {std::move(section)}, .tables = {verdictTable(decided)}};
    if (!drains.empty()) {
        chapter.sections.push_back(std::move(detail));
    }
    if (const auto history = historyTable(decided); history.rows > 0) {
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

Value::Record verdictsData(const Request& request) {
    return {{"verdicts", verdictTable(verdictsFor(request)).records()}};
}

Chapter::Content actionsChapter(const Request& request) {
    constexpr std::size_t mostDrafts = 12;
    const auto actions = actionsFor(*verdictsFor(request), request.settings);
    return actions.exclude.empty() ? Chapter::Content()
                                   : Chapter::Content{.sections = {describe(actions, mostDrafts)},
                                                      .tables = {commandTable(actions)}};
}

Value::Record actionsData(const Request& request) {
    return {{"actions", toValue(actionsFor(*verdictsFor(request), request.settings))}};
}

constexpr std::array chapters = {
    Chapter{"summary", "Summary", page::overview, summaryChapter, summaryData, false},
    Chapter{"verdicts", "Verdicts and their reasons", {}, verdictsChapter, verdictsData, false},
    Chapter{"actions", "Commands and health reports", {}, actionsChapter, actionsData, false}};

} // namespace

VerdictsPtr verdictsFor(const Request& request) {
    return decide(request);
}

VerdictsPtr verdictsSoFar(const Request& request) {
    auto slow = filtered(
        allFeatures(), [&](const Feature* each) { return each->isSlow != nullptr && each->isSlow(request); });
    return decide(request, {}, std::move(slow));
}

constinit const Feature feature{.settings = setting::ofLedger, .chapters = chapters};

} // namespace faultline::verdicts
