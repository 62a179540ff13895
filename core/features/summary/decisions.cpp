#include "core/features/summary/decisions.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/outliers/feature.h"
#include "core/features/verdicts/reasons.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::summary {
namespace {

using verdicts::Verdict;
using verdicts::Verdicts;

struct Decision {
    NodeAction action = NodeAction::drain;
    /// Empty for the nodes whose faults are slight or over, and for those that were not tested.
    std::string fault;
    std::string remedy;
    catalog::FaultClass gravity = catalog::FaultClass::wornOut;
    std::vector<const Verdict*> nodes = {};
};

Decision decisionOn(const Verdict& verdict) {
    const auto action = verdict.action();
    const auto* reason = verdict.mainReason();
    if (action == NodeAction::monitor &&
        (verdict.overrule != nullptr || reason == nullptr || !reason->isOpen() ||
         reason->faultClass == catalog::FaultClass::warning)) {
        return {action, "", "Leave in service, and look again after the next tests.",
                catalog::FaultClass::application};
    }
    if (action == NodeAction::notTested) {
        return {action, "", "Run the tests, or add logs and jobs. Until then, do not count as healthy."};
    }
    if (verdict.overrule != nullptr) {
        return {action, "The engineer decided: “" + verdict.overrule->text + "”",
                verdicts::remedyOf(verdict)};
    }
    // The test that ends a drain is for the engineer, who finds it in the evidence.
    return {action, std::string(reason->title()),
            action == NodeAction::drain ? verdicts::adviceFor(*reason) : verdicts::remedyOf(verdict),
            reason->faultClass};
}

/// Where a test found the fault, so that the row names the worst nodes and has the worst one's figures.
void putWorstFirst(const outliers::Result& grades, Decision& decision) {
    const auto* reason = decision.fault.empty() ? nullptr : decision.nodes[0]->mainReason();
    const auto test = reason != nullptr ? grades.find(reason->last().account().test) : nullptr;
    if (!test || decision.nodes.size() == 1) {
        return;
    }
    std::map<NodeId, std::size_t> ranks;
    for (const auto at : test->order) {
        if (const auto ref = test->fleet->subjects[at].ref; ref.kind == Ref::Kind::node) {
            ranks.try_emplace(idAt<NodeId>(ref.id), ranks.size());
        }
    }
    std::ranges::stable_sort(decision.nodes, {}, [&](const Verdict* verdict) {
        const auto rank = ranks.find(verdict->node);
        return rank != ranks.end() ? rank->second : ranks.size();
    });
}

std::vector<Decision> decisionsOf(const Verdicts& verdicts) {
    std::map<std::tuple<NodeAction, std::string, std::string>, Decision> alike;
    for (const auto at : verdicts.shown) {
        if (const auto& verdict = verdicts.all[at]; verdict.action() != NodeAction::healthy) {
            const auto decision = decisionOn(verdict);
            alike.try_emplace({decision.action, decision.fault, decision.remedy}, decision)
                .first->second.nodes.push_back(&verdict);
        }
    }
    auto decisions = valuesOf(std::move(alike));
    const auto grades = outliers::gradesFor(verdicts.request);
    std::ranges::for_each(decisions, [&](Decision& each) { putWorstFirst(*grades, each); });
    std::ranges::stable_sort(decisions, {}, [](const Decision& each) {
        return std::tuple(each.action, each.gravity, -std::ssize(each.nodes));
    });
    return decisions;
}

std::vector<std::string> namesIn(const Verdicts& verdicts, const Decision& decision) {
    return mapped(decision.nodes, [&](const Verdict* verdict) { return verdicts.hostOf(*verdict).name; });
}

/// How many of its nodes a row names: as many as fit in a few lines, and at least one.
std::size_t namedInRow(std::span<const std::string> names) {
    constexpr std::size_t mostNames = 4;
    constexpr std::size_t room = 48;
    std::size_t count = 1;
    for (auto length = names[0].size();
         count < std::min(names.size(), mostNames) && length + names[count].size() <= room; ++count) {
        length += names[count].size();
    }
    // "and 1 more" would save little.
    return count + 1 == names.size() && names[count].size() <= room ? names.size() : count;
}

Phrase nodesInRow(const Verdicts& verdicts, const Decision& decision) {
    const auto names = namesIn(verdicts, decision);
    const auto hosts =
        mapped<Phrase>(firstOf(names, namedInRow(names)), [](const std::string& name) { return Host{name}; });
    return listed(hosts, hosts.size(), names.size());
}

Phrase commonestFaults(const Decision& decision) {
    constexpr std::size_t mostNamed = 3;
    std::map<std::string_view, std::size_t> counts;
    for (const auto* verdict : decision.nodes) {
        const auto* reason = verdict->overrule == nullptr ? verdict->mainReason() : nullptr;
        ++counts[reason != nullptr ? reason->title() : "The engineer's decision"];
    }
    std::vector<std::pair<std::string_view, std::size_t>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    auto parts = mapped(firstOf(ranked, mostNamed), [](const auto& entry) {
        return fmt::format("{} ({})", entry.first, counted(entry.second, "node"));
    });
    if (ranked.size() > mostNamed) {
        parts.push_back(counted(ranked.size() - mostNamed, "other fault"));
    }
    return "Faults that are slight, or over: " + join(parts, "; ") + ".";
}

Phrase reasonOfNode(const Verdicts& verdicts, const Verdict& verdict) {
    const auto* reason = verdict.overrule == nullptr ? verdict.mainReason() : nullptr;
    return reason != nullptr ? verdicts::accountOf(verdict, *reason).text
                             : verdicts::summaryOf(verdicts, verdict);
}

/// Each node's own figures if they are few and short, and otherwise those of one node.
Phrase reasonInRow(const Verdicts& verdicts, const Decision& decision) {
    constexpr std::size_t mostTold = 3;
    constexpr std::size_t room = 260;
    const auto& first = *decision.nodes[0];
    if (decision.nodes.size() == 1) {
        return reasonOfNode(verdicts, first);
    }
    if (decision.action == NodeAction::monitor && decision.fault.empty()) {
        return commonestFaults(decision);
    }
    if (first.overrule != nullptr && !decision.fault.empty()) {
        return decision.fault;
    }
    const auto example = reasonOfNode(verdicts, first);
    if (std::ranges::all_of(decision.nodes, [&, text = example.text()](const Verdict* verdict) {
            return reasonOfNode(verdicts, *verdict).text() == text;
        })) {
        return "Each node: " + example;
    }
    Phrase each;
    for (const auto* verdict : firstOf(decision.nodes, mostTold)) {
        each += (each.empty() ? "" : " ") + Phrase(verdicts.hostOf(*verdict)) + ": " +
                reasonOfNode(verdicts, *verdict);
    }
    if (decision.nodes.size() <= mostTold && each.text().size() <= room) {
        return each;
    }
    return (decision.fault.empty() ? "" : decision.fault + ". ") + Phrase("For example, ") +
           verdicts.hostOf(first) + ": " + example;
}

} // namespace

Table decisionTable(const verdicts::VerdictsPtr& verdicts) {
    std::vector<Value::List> rows;
    for (const auto& decision : decisionsOf(*verdicts)) {
        const auto hosts =
            mapped<Value>(decision.nodes, [&](const Verdict* verdict) { return verdicts->hostOf(*verdict); });
        rows.push_back({rows.size() + 1, termOf(decision.action), nodesInRow(*verdicts, decision), hosts,
                        textOrNull(decision.fault), reasonInRow(*verdicts, decision), decision.remedy});
    }
    auto table = tableOf("Decisions",
                         {{"rank", "No."},
                          {"action", "Action"},
                          {"nodes", "Nodes"},
                          {"nodes", "Nodes"},
                          {"fault", "Fault"},
                          {"reason", "Why"},
                          {"remedy", "What to do"}},
                         std::move(rows), 0);
    table.columns[2].audience = Audience::people;
    table.columns[3].audience = table.columns[4].audience = Audience::programs;
    return table;
}

Facts nodesOfDecisions(const Verdicts& verdicts) {
    constexpr std::size_t longest = 2000;
    Facts facts{"All the nodes of the larger decisions", {}, Facts::Layout::list};
    for (std::size_t rank = 1; const auto& decision : decisionsOf(verdicts)) {
        const auto term = termOf(decision.action);
        if (const auto names = namesIn(verdicts, decision);
            decision.action <= NodeAction::retest && namedInRow(names) < names.size()) {
            const auto hostlist = compressHostlist(names);
            facts.items.push_back({fmt::format("No. {}: {}", rank, term.label),
                                   hostlist.size() <= longest ? hostlist
                                                              : counted(names.size(), "node") +
                                                                    ", which the xlsx and JSON reports list",
                                   term.tone});
        }
        ++rank;
    }
    return facts;
}

} // namespace faultline::summary
