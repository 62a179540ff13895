#include "core/features/verdicts/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/verdicts/actions.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/history.h"
#include "core/findings/settings.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::verdicts {
namespace {

Chapter::Content verdictsChapter(const Request& request) {
    constexpr std::size_t mostListed = 300;
    constexpr std::size_t mostDetailed = 25;
    constexpr std::size_t mostInHistory = 60;
    const auto decided = verdictsFor(request);
    if (decided->shown.empty()) {
        return {};
    }
    const auto urgent = decided->count(NodeAction::drain) + decided->count(NodeAction::retest);
    auto table = verdictTable(decided).slice(0, urgent);
    table.title = "To drain or retest";
    Section section{"Verdicts", {table.cutTo(mostListed), hostlistsOf(*decided)}};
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
    if (drains.size() > mostDetailed) {
        detail.blocks.emplace(
            detail.blocks.begin(),
            Remark{Tone::plain, fmt::format("These are the first {} of {}. The vendor's form of "
                                            "this report tells all of any one node.",
                                            mostDetailed, counted(drains.size(), "node"))});
    }
    Chapter::Content chapter{.sections = {std::move(section)}, .tables = {verdictTable(decided)}};
    if (!drains.empty()) {
        chapter.sections.push_back(std::move(detail));
    }
    if (const auto history = historyTable(decided); history.rows > 0) {
        auto first = history.ranked("Of the nodes with the strongest verdicts",
                                    sortedIndexes(history.rows, std::less(), std::identity()));
        first.title.clear();
        chapter.sections.push_back({history.title, {first.cutTo(mostInHistory)}});
        chapter.tables.push_back(history);
    }
    return chapter;
}

Value::Record verdictsData(const Request& request) {
    return {{"verdicts", verdictTable(verdictsFor(request)).records()}};
}

Chapter::Content actionsChapter(const Request& request) {
    constexpr std::size_t mostDrafts = 12;
    auto actions = actionsFor(*verdictsFor(request), request.settings);
    if (!actions.isAzure) {
        actions.healthReports.clear();
    }
    return actions.exclude.empty() ? Chapter::Content()
                                   : Chapter::Content{.sections = {describe(actions, mostDrafts)},
                                                      .tables = {commandTable(actions)}};
}

Value::Record actionsData(const Request& request) {
    return {{"actions", toValue(actionsFor(*verdictsFor(request), request.settings))}};
}

constexpr std::array chapters = {
    Chapter{"verdicts", "Verdicts and their reasons", {}, verdictsChapter, verdictsData},
    Chapter{"actions", "Commands and health reports", {}, actionsChapter, actionsData}};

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
