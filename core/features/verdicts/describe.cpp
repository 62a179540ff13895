#include "core/features/verdicts/describe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/citations.h"
#include "core/cluster/hostlist.h"
#include "core/features/verdicts/history.h"
#include "core/features/verdicts/timeline.h"
#include "core/present/node_rows.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::verdicts {
namespace {

std::vector<Evidence> evidenceOfVerdict(const Verdict& verdict) {
    std::vector<Evidence> evidence;
    for (const auto* reason : verdict.reasons()) {
        std::ranges::copy_if(accountOf(verdict, *reason).evidence, std::back_inserter(evidence),
                             [&](Evidence place) { return std::ranges::count(evidence, place) == 0; });
    }
    return evidence;
}

Value reasonsOfVerdict(const Verdict& verdict, const Citations& citations) {
    Value::List reasons;
    for (const auto* reason : verdict.reasons()) {
        const auto account = accountOf(verdict, *reason);
        reasons.emplace_back(Value::Record{{"action", termOf(*reason->action)},
                                           {"fault", reason->fault().id},
                                           {"text", account.text},
                                           {"time", reason->last().when.time},
                                           {"evidence", citations.of(account.evidence)}});
    }
    return reasons;
}

Value historyOfVerdict(const VerdictsPtr& verdicts, const Verdict& verdict) {
    if (verdict.history.empty()) {
        return Value::List();
    }
    auto table = historyTable(verdicts, std::array{&verdict});
    table.columns.erase(table.columns.begin());
    return table.records();
}

/// Among thousands of cells, each is too small to show its shape or to be clicked. So such a map keeps the
/// racks with the worst verdicts or, without racks, the nodes that need attention.
void keepWhatNeedsAttention(Figure& figure, const Snapshot& snapshot) {
    constexpr std::size_t mostCells = 1000;
    constexpr std::size_t mostKept = 600;
    constexpr std::size_t rowLength = 25;
    auto& rows = std::get<CellMap>(figure.body).rows;
    const auto countsIn = [](const CellMap::Row& row) {
        const auto count = [&](Tone tone) { return std::ranges::count(row.cells, tone, &Cell::tone); };
        return std::array{count(Tone::bad), count(Tone::warning), count(Tone::notice)};
    };
    const auto needsAttention = [&](const CellMap::Row& row) { return std::ranges::max(countsIn(row)) > 0; };
    const auto all = sumOf(rows, [](const CellMap::Row& row) { return row.cells.size(); });
    if (all <= mostCells || std::ranges::none_of(rows, needsAttention)) {
        return;
    }
    if (snapshot.topology().rackLevel()) {
        const auto racks = countIf(rows, [](const CellMap::Row& row) { return bool(row.ref); });
        std::ranges::stable_sort(rows, std::greater(), countsIn);
        std::size_t cells = 0;
        std::erase_if(rows, [&](const CellMap::Row& row) {
            return !needsAttention(row) || std::exchange(cells, cells + row.cells.size()) >= mostKept;
        });
        figure.title = fmt::format("Verdicts, the worst {} of {}",
                                   countIf(rows, [](const CellMap::Row& row) { return bool(row.ref); }),
                                   counted(racks, "rack"));
        return;
    }
    std::vector<Cell> kept;
    for (const auto tone : {Tone::bad, Tone::warning, Tone::notice}) {
        for (const auto& row : rows) {
            append(kept, filtered(row.cells, [&](const Cell& cell) { return cell.tone == tone; }));
        }
    }
    kept.resize(std::min(kept.size(), mostKept));
    rows.assign((kept.size() + rowLength - 1) / rowLength, {});
    for (std::size_t at = 0; at < kept.size(); ++at) {
        rows[at / rowLength].cells.push_back(kept[at]);
    }
    figure.title = fmt::format("Verdicts, the worst {} of {}", kept.size(), counted(all, "node"));
}

} // namespace

std::string periodJudged(const Verdicts& verdicts) {
    const auto& period = verdicts.context->period;
    const auto since = period.since ? "on the evidence since " + displayTime(*period.since) : "";
    return period.until ? "as of " + displayTime(*period.until) + (period.since ? ", " + since : "") : since;
}

Remark conclusionOf(const Verdicts& verdicts) {
    const auto drains = verdicts.count(NodeAction::drain);
    const auto retests = verdicts.count(NodeAction::retest);
    const auto untested = verdicts.count(NodeAction::notTested);
    const auto number = [](std::size_t count) {
        return count == 0 ? "none" : formatNumber(static_cast<double>(count), 0);
    };
    const auto period = periodJudged(verdicts);
    const auto judged = period.empty() ? "" : " This is judged " + period + ".";
    if (untested == verdicts.shown.size()) {
        return {Tone::unknown, verdicts.shown.empty()
                                   ? "No file names a node, so there are no verdicts."
                                   : "No node has the tests, the log or the jobs to be judged by." + judged};
    }
    return {drains > 0 ? Tone::bad : (retests > 0 ? Tone::warning : Tone::good),
            fmt::format("Of {}, {} must be drained and {} retested{}.{}",
                        counted(verdicts.shown.size(), "node"), number(drains), number(retests),
                        untested > 0 ? fmt::format("; {} {} not tested", number(untested),
                                                   untested == 1 ? "was" : "were")
                                     : "",
                        judged)};
}

Tally tallyOf(const Verdicts& verdicts) {
    Tally tally;
    for (std::size_t at = 0; at < nodeActionCount; ++at) {
        const auto term = termOf(idAt<NodeAction>(at));
        tally.counts.push_back({std::string(term.label),
                                formatNumber(static_cast<double>(verdicts.counts.at(at)), 0), term.tone});
    }
    return tally;
}

Value::Record findingsToValue(const Verdicts& verdicts) {
    Value::List findings;
    for (const auto& finding : findingsOf(verdicts)) {
        const auto tone = finding.remark.tone;
        findings.emplace_back(Value::Record{
            {"severity", tone == Tone::bad ? "bad" : (tone == Tone::warning ? "warning" : "notice")},
            {"text", finding.remark.text},
            {"page", finding.page.label}});
    }
    return {{"conclusion", conclusionOf(verdicts).text},
            {"as_of", verdicts.context->period.until ? verdicts.context->period.until
                                                     : verdicts.service->population.now},
            {"judged_since", verdicts.context->period.since},
            {"findings", std::move(findings)}};
}

std::vector<std::string> namesWith(const Verdicts& verdicts, NodeAction action) {
    return mapped(verdicts.with(action),
                  [&](const Verdict* verdict) { return verdicts.hostOf(*verdict).name; });
}

Facts hostlistsOf(const Verdicts& verdicts) {
    constexpr std::size_t longest = 1500;
    Facts facts{"Nodes by action", {}, Facts::Layout::list};
    for (std::size_t at = 0; at < nodeActionCount; ++at) {
        const auto names = namesWith(verdicts, idAt<NodeAction>(at));
        if (const auto term = termOf(idAt<NodeAction>(at)); !names.empty()) {
            const auto hostlist = compressHostlist(names);
            facts.items.push_back({std::string(term.label),
                                   hostlist.size() > longest ? counted(names.size(), "node") : hostlist,
                                   term.tone});
        }
    }
    return facts;
}

Table verdictTable(const VerdictsPtr& verdicts) {
    using V = const Verdict&;
    const auto* all = verdicts.get();
    const auto of = [verdicts](const auto& cell) {
        return
            [verdicts, cell](std::size_t row) -> Value { return cell(verdicts->all[verdicts->shown[row]]); };
    };
    const auto ofReason = [of](auto cell) {
        return of([cell](V v) { return v.mainReason() == nullptr ? Value() : Value(cell(*v.mainReason())); });
    };
    const Citations citations(all->snapshot(), all->shown.size(), [verdicts](std::size_t row) {
        return evidenceOfVerdict(verdicts->all[verdicts->shown[row]]);
    });
    using R = const Episode&;
    using enum Audience;
    return {
        "Verdicts",
        verdicts->shown.size(),
        {{"node", "Node", of([all](V v) { return all->hostOf(v); })},
         {"action", "Action", of([](V v) { return termOf(v.action()); })},
         {"fault", "Fault", ofReason([](R r) { return Term{r.fault().id, r.title()}; })},
         {"summary",
          "Why",
          of([all](V v) { return summaryOf(*all, v); }),
          0,
          everyone,
          {},
          Column::Look::stretched},
         {"remedy", "Remedy", of([](V v) { return textOrNull(remedyOf(v)); }), 0, programs},
         {"remedy_kind", "Kind of remedy", ofReason([](R r) { return remedyKindOf(r); }), 0, programs},
         {"test", "Test", ofReason([](R r) { return r.last().testToPass().key; }), 0, programs},
         {"rack", "Rack", of([all](V v) {
              const auto rack = v.node == noNode ? std::nullopt : all->snapshot().topology().rackOf(v.node);
              return rack ? Value(all->snapshot().topology().group(*rack).name) : Value();
          }),
          0, programs},
         {"found", "Before overruling", of([](V v) { return termOf(v.found); }), 0, programs},
         {"note", "Overruled with",
          of([](V v) { return v.overrule != nullptr ? Value(v.overrule->text) : Value(); }), 0, programs},
         {"reasons", "Reasons", of([citations](V v) { return reasonsOfVerdict(v, citations); }), 0, programs},
         {"history", "Fault history", of([verdicts](V v) { return historyOfVerdict(verdicts, v); }), 0,
          programs},
         {"evidence", "Evidence", citations, 0, programs}},
        [verdicts](std::size_t row) {
            const auto node = verdicts->all[verdicts->shown[row]].node;
            return node == noNode ? Ref() : Ref(node);
        }};
}

Figure verdictMap(const VerdictsPtr& verdicts) {
    const auto& snapshot = verdicts->snapshot();
    Figure figure{snapshot.topology().rackLevel() ? "Verdicts, racks by nodes" : "Verdicts, by name",
                  roomMap(snapshot, [&](NodeId node) {
                      const Cell cell{termOf(verdicts->of(node).action()).tone,
                                      {node, static_cast<std::uint32_t>(node)}};
                      return verdicts->isShown[indexOf(node)] ? std::optional(cell) : std::nullopt;
                  })};
    keepWhatNeedsAttention(figure, snapshot);
    figure.absence = snapshot.nodeCount() == 0 ? "No file names a node" : "";
    for (const auto& count : tallyOf(*verdicts).counts) {
        figure.legend.push_back({count.tone, count.label});
    }
    figure.explain = [verdicts](std::uint32_t node) {
        const auto& verdict = verdicts->all.at(node);
        return Phrase(verdicts->hostOf(verdict)) +
               fmt::format(
                   ": {}{}", termOf(verdict.action()).label,
                   verdict.mainReason() == nullptr ? "" : fmt::format("\n{}", verdict.mainReason()->title()));
    };
    return figure;
}

Section inspect(const Verdicts& verdicts, const Verdict& verdict) {
    constexpr std::size_t mostReasons = 6;
    constexpr std::size_t mostQuotes = 2;
    Section section;
    auto& blocks = section.blocks;
    if (verdict.overrule != nullptr) {
        blocks.emplace_back(Remark{Tone::accent, fmt::format("The engineer overruled {} with {}.",
                                                             lower(termOf(verdict.found).label),
                                                             lower(termOf(verdict.action()).label))});
    }
    for (const auto* note : notesOn(verdicts, verdict)) {
        blocks.emplace_back(Remark{Tone::accent, "Note: " + note->text});
    }
    const auto reasons = verdict.reasons();
    for (const auto* reason : firstOf(reasons, mostReasons)) {
        auto account = accountOf(verdict, *reason);
        blocks.emplace_back(Remark{termOf(*reason->action).tone, std::move(account.text)});
        account.evidence.resize(std::min(account.evidence.size(), mostQuotes));
        std::ranges::transform(account.evidence, std::back_inserter(blocks),
                               [&](Evidence place) { return verdicts.snapshot().quote(place); });
    }
    if (reasons.size() > mostReasons) {
        blocks.emplace_back(
            Remark{Tone::plain, fmt::format("Its fault history has {} more.", reasons.size() - mostReasons)});
    }
    if (reasons.empty()) {
        blocks.emplace_back(Remark{Tone::plain, basisOf(verdicts, verdict)});
    } else if (const auto remedy = remedyOf(verdict); !remedy.empty()) {
        blocks.insert(blocks.begin(), Facts{"", {{"To do", remedy}}});
    }
    return section;
}

} // namespace faultline::verdicts
