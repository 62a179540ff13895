#include "core/base/ranges.h"
#include "core/cluster/citations.h"
#include "core/features/health/present/describe.h"

#include <algorithm>
#include <map>

namespace faultline::health {
namespace {

Value hostOrNull(const Snapshot& snapshot, NodeId node) {
    return node == noNode ? Value() : Value(snapshot.host(node));
}

Value hostOrFile(const Snapshot& snapshot, NodeId node, Evidence place) {
    return node == noNode ? Value(snapshot.source(place.source).name()) : Value(snapshot.host(node));
}

Ref refOrNone(NodeId node) {
    return node == noNode ? Ref() : Ref(node);
}

Term termOfOutcome(CheckResult::Outcome outcome) {
    static constexpr std::array<Term, 4> terms = {{{"passed", "Passed", Tone::good},
                                                   {"noted", "Noted", Tone::notice},
                                                   {"incomplete", "Incomplete", Tone::unknown},
                                                   {"failed", "Failed", Tone::bad}}};
    return terms.at(indexOf(outcome));
}

Value termOfAction(const std::string& action) {
    static constexpr std::array<Term, 8> terms = {{{"drained", "Drained", Tone::bad},
                                                   {"already-drained", "Was drained", Tone::notice},
                                                   {"capped", "Not drained: cap", Tone::warning},
                                                   {"drain-failed", "Drain failed", Tone::warning},
                                                   {"warned", "Warned", Tone::notice},
                                                   {"logged", "Logged"},
                                                   {"ran", "Ran its command", Tone::notice},
                                                   {"run-failed", "Command failed", Tone::warning}}};
    const auto* found = std::ranges::find(terms, action, &Term::key);
    return found == terms.end() ? Value(action) : Value(*found);
}

} // namespace

Table findingTable(const FindingsPtr& findings) {
    using F = const Finding&;
    using S = const Signs&;
    const auto of = [findings](auto cell) {
        return
            [findings, cell](std::size_t row) -> Value { return cell(findings->all[row], *findings->signs); };
    };
    using enum Audience;
    return {
        "Findings",
        findings->all.size(),
        {{"node", "Node", of([](F f, S s) { return hostOrNull(s.snapshot(), f.node); }), 0, programs},
         {"where", "Node",
          of([](F f, S s) { return hostOrFile(s.snapshot(), f.node, s.evidenceOf(*f.signs[0])); }), 0,
          people},
         {"illness", "Illness", of([](F f, S) { return Term{f.illness->key, f.illness->title}; })},
         {"standing", "Standing", of([](F f, S) { return termOf(f.standing); }), 0, everyone,
          "Failing: a check or a drain says so, and nothing has cleared it. Fault: the log shows broken "
          "hardware. Seen: a warning, or a fault that may have passed."},
         {"count", "Count", of([](F f, S) { return f.signs.size(); }), 0, everyone,
          "Lines and results of checks."},
         {"bursts", "Bursts", of([](F f, S) { return f.bursts; })},
         {"first", "First", of([](F f, S) { return f.first; }), 0, programs},
         {"last", "Last", of([](F f, S) { return f.last; })},
         {"detail", "What", of([](F f, S s) { return detailOf(s, f); })},
         {"remedy", "Remedy", of([](F f, S) { return remedyOf(f); }), 0, programs},
         {"evidence", "Evidence",
          Citations(findings->signs->snapshot(), findings->all.size(),
                    [findings](std::size_t row) { return evidenceOf(*findings->signs, findings->all[row]); }),
          0, programs}},
        [findings](std::size_t row) { return refOrNone(findings->all[row].node); }};
}

Table matrix(const FindingsPtr& findings) {
    struct Cells {
        std::vector<NodeId> nodes;
        std::map<std::pair<NodeId, const Illness*>, Term> terms;
    };
    const auto cells = std::make_shared<Cells>();
    std::vector<bool> listed(findings->snapshot().nodeCount());
    std::map<const Illness*, bool> columns;
    const auto note = [&](NodeId node, const Illness* illness, Term term) {
        if (node == noNode) {
            return;
        }
        cells->terms.try_emplace({node, illness}, term);
        columns[illness] = illness->eatsJobs;
        if (!listed[indexOf(node)]) {
            listed[indexOf(node)] = true;
            cells->nodes.push_back(node);
        }
    };
    std::ranges::for_each(findings->all, [&](const Finding& finding) {
        note(finding.node, finding.illness, termOf(finding.standing));
    });
    for (const auto at : findings->checks) {
        if (const auto& result = findings->signs->checks[at];
            result.outcome == CheckResult::Outcome::passed && !result.illness.empty()) {
            note(result.node, &illnessOf(result), termOfOutcome(result.outcome));
        }
    }
    Table table{
        "Nodes by check",
        cells->nodes.size(),
        {{"node", "Node",
          [findings, cells](std::size_t row) { return findings->snapshot().host(cells->nodes[row]); }}},
        [cells](std::size_t row) { return Ref(cells->nodes[row]); }};
    for (const bool eatsJobs : {true, false}) {
        for (const auto& column : columns) {
            if (const auto* illness = column.first; column.second == eatsJobs) {
                table.columns.push_back(
                    {illness->key, illness->heading,
                     [cells, illness](std::size_t row) {
                         const auto found = cells->terms.find({cells->nodes[row], illness});
                         return found == cells->terms.end() ? Value() : Value(found->second);
                     },
                     0, Audience::everyone,
                     illness->title + ". An empty cell was not tested, and shows in no log."});
            }
        }
    }
    return table;
}

Table checkTable(const FindingsPtr& findings) {
    using R = const CheckResult&;
    const auto* snapshot = &findings->snapshot();
    const auto of = [findings](auto cell) {
        return [findings, cell](std::size_t row) -> Value {
            return cell(findings->signs->checks[findings->checks[row]]);
        };
    };
    return {"Results of checks",
            findings->checks.size(),
            {{"node", "Node", of([snapshot](R r) { return hostOrNull(*snapshot, r.node); }), 0,
              Audience::programs},
             {"where", "Node", of([snapshot](R r) { return hostOrFile(*snapshot, r.node, r.evidence); }), 0,
              Audience::people},
             {"time", "Time", of([](R r) { return r.time; }), 0, Audience::programs},
             {"tool", "Tool", of([](R r) { return r.tool; })},
             {"check", "Check", of([](R r) { return r.check; })},
             {"outcome", "Outcome", of([](R r) { return termOfOutcome(r.outcome); })},
             {"part", "Part", of([](R r) { return textOrNull(r.part.label()); })},
             {"serial", "Serial", of([](R r) { return textOrNull(r.serial); }), 0, Audience::programs},
             {"value", "Value", of([](R r) { return r.value; }), 0, Audience::programs},
             {"detail", "What", of([](R r) { return textOrNull(r.detail); })},
             {"evidence", "Evidence", of([snapshot](R r) { return Value::List{snapshot->cite(r.evidence)}; }),
              0, Audience::programs}},
            [findings](std::size_t row) {
                return refOrNone(findings->signs->checks[findings->checks[row]].node);
            }};
}

std::vector<Action> actionsIn(const Snapshot& snapshot, const Scope& scope) {
    const ScopeFilter filter(scope, snapshot);
    std::vector<Action> actions;
    std::multimap<NodeId, Time> drainedByScript;
    for (const auto& result : snapshot.records().checks) {
        if (!result.action.empty() && result.time && result.node != noNode) {
            actions.push_back({result.node, *result.time, result.action, result.check, result.detail,
                               result.job, result.evidence});
            if (result.action == "drained" || result.action == "capped") {
                drainedByScript.emplace(result.node, *result.time);
            }
        }
    }
    for (const auto& out : snapshot.records().downtimes) {
        const auto [first, last] = drainedByScript.equal_range(out.node);
        const bool told =
            out.cause.starts_with("faultline:") && std::any_of(first, last, [&](const auto& drain) {
                return abs(drain.second - out.start) < std::chrono::minutes(1);
            });
        if (out.kind == Downtime::Kind::drain && !told) {
            actions.push_back({out.node, out.start, "drained", "", out.cause, "", out.evidence});
        }
    }
    std::erase_if(actions,
                  [&](const Action& action) { return !filter.has(action.node) || !filter.has(action.time); });
    std::ranges::stable_sort(actions, {}, &Action::time);
    return actions;
}

Table actionTable(const std::shared_ptr<const Snapshot>& snapshot, std::vector<Action> actions) {
    using A = const Action&;
    const auto held = std::make_shared<const std::vector<Action>>(std::move(actions));
    const auto of = [held](const auto& cell) {
        return [held, cell](std::size_t row) -> Value { return cell((*held)[row]); };
    };
    return {"Actions",
            held->size(),
            {{"time", "Time", of([](A a) { return a.time; })},
             {"node", "Node", of([snapshot](A a) { return snapshot->host(a.node); })},
             {"action", "Action", of([](A a) { return termOfAction(a.action); })},
             {"check", "Check", of([](A a) { return textOrNull(a.check); })},
             {"job", "Job", of([](A a) { return textOrNull(a.job); })},
             {"reason", "Reason", of([](A a) { return textOrNull(a.reason); })},
             {"evidence", "Evidence", of([snapshot](A a) { return Value::List{snapshot->cite(a.evidence)}; }),
              0, Audience::programs}},
            [held](std::size_t row) { return Ref((*held)[row].node); }};
}

} // namespace faultline::health
