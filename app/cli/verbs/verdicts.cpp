#include "app/cli/inputs.h"
#include "app/cli/output.h"
#include "app/cli/verbs.h"
#include "core/base/shell.h"
#include "core/cluster/case_settings.h"
#include "core/features/verdicts/actions.h"
#include "core/features/verdicts/coverage.h"
#include "core/features/verdicts/describe.h"
#include "core/features/verdicts/feature.h"
#include "core/features/verdicts/history.h"
#include "core/features/verdicts/opening.h"
#include "core/workbench/inspection.h"

// `verdicts`, and `actions`, which turns them into commands.
namespace faultline::cli {
namespace {

Section findingsInWords(const verdicts::Verdicts& decided) {
    const auto opening = verdicts::openingOf(decided);
    const auto conclusion = verdicts::conclusionOf(decided);
    Section section{"Findings", {opening.lead ? Block(opening.tally()) : Block(conclusion)}};
    for (const auto& finding : opening.findings) {
        if (opening.lead || finding.remark.text.text() != conclusion.text.text()) {
            section.blocks.emplace_back(finding.remark);
        }
    }
    if (const auto& offer = opening.offer) {
        section.blocks.emplace_back(
            Remark{Tone::plain,
                   offer->sentence + " If that is right, give --set " +
                       shellQuoted(fmt::format("{}={}", setting::topologyPattern.key, offer->pattern))});
    }
    return section;
}

std::vector<Section> verdictsInWords(const verdicts::VerdictsPtr& decided, bool everyRow) {
    if (decided->shown.size() == 1) {
        const auto& verdict = decided->all[decided->shown[0]];
        auto section = verdicts::inspect(*decided, verdict);
        section.title = decided->hostOf(verdict).name + ": " + std::string(termOf(verdict.action()).label);
        if (const auto period = verdicts::periodJudged(*decided); !period.empty()) {
            section.title += ", " + period;
        }
        auto history = verdicts::historyTable(decided, std::array{&verdict});
        history.columns.erase(history.columns.begin());
        section.blocks.emplace_back(std::move(history));
        if (verdict.node != noNode) {
            section.blocks.emplace_back(
                verdicts::timelineTable(verdicts::timelineOf(*decided, verdict.node)));
        }
        // What holds for the whole case, such as a file that could not be read, bears on this node too.
        Section rest{"Findings"};
        for (auto& finding : verdicts::findingsOf(*decided)) {
            if (finding.focus != Ref(verdict.node)) {
                rest.blocks.emplace_back(std::move(finding.remark));
            }
        }
        return rest.blocks.empty() ? std::vector{std::move(section)}
                                   : std::vector{std::move(section), std::move(rest)};
    }
    const auto urgent = decided->count(NodeAction::drain) + decided->count(NodeAction::retest);
    auto table = verdicts::verdictTable(decided).slice(0, everyRow ? SIZE_MAX : urgent);
    table.title = everyRow ? "Every node"
                           : "To drain or retest (--all lists every node, and --nodes NAME tells all of one)";
    return {findingsInWords(*decided),
            {"Verdicts", {verdicts::hostlistsOf(*decided), std::move(table)}},
            verdicts::describe(verdicts::coverageFor(decided->request))};
}

int statusOf(const Gate& gate, const verdicts::Verdicts& decided) {
    return gate.status(decided.count(NodeAction::drain) > 0, decided.count(NodeAction::retest) > 0);
}

} // namespace

int runVerdicts(Call& call) {
    bool everyRow = false;
    Output output(call);
    call.flag("--all", everyRow, "List every node in the table form, not just those to drain or retest");
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto decided = verdicts::verdictsFor(opened.request);
    output.print({[&] { return verdictsInWords(decided, everyRow); },
                  [&] {
                      auto data = verdicts::findingsToValue(*decided);
                      data.emplace_back("nodes", verdicts::verdictTable(decided).records());
                      data.emplace_back(
                          "coverage",
                          verdicts::coverageTable(verdicts::coverageFor(opened.request)).records());
                      data.emplace_back("simulated", decided->snapshot().simulated());
                      data.emplace_back("overview", verdicts::toValue(verdicts::openingOf(*decided)));
                      return data;
                  },
                  [&] {
                      auto table = verdicts::verdictTable(decided);
                      std::erase_if(table.columns, [](const Column& column) {
                          return column.key == "reasons" || column.key == "history";
                      });
                      return table;
                  }});
    return statusOf(gate, *decided);
}

int runActions(Call& call) {
    Output output(call);
    Gate gate(call);
    Inputs inputs(call);
    call.parse();

    const auto opened = inputs.open();
    const auto decided = verdicts::verdictsFor(opened.request);
    const auto actions = verdicts::actionsFor(*decided, opened.request.settings);
    output.print({[&] { return std::vector{verdicts::describe(actions, SIZE_MAX)}; },
                  [&] { return verdicts::toValue(actions); },
                  [&] { return verdicts::commandTable(actions); }});
    return statusOf(gate, *decided);
}

} // namespace faultline::cli
