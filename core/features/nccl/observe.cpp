// NCCL's blame, and bisections. The blame has already weighed each pass against each failure, so a node that
// it accuses gets no pass here.
#include "core/features/nccl/observe.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/shell.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/nccl/breakdowns.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace faultline::nccl {
namespace {

using findings::Account;
using findings::Effect;

class NcclObserver {
public:
    NcclObserver(const Context& context, const Results& results, std::vector<std::string>& unknownHosts,
                 Observed& out)
        : results_(&results), faults_(&context.faults()), diagnosis_(results.diagnosis.get()),
          snapshot_(&diagnosis_->snapshot()), test_(&faults_->test("nccl")), strangers_(&unknownHosts),
          out_(&out), accused_(snapshot_->nodeCount()), wasAccused_(snapshot_->nodeCount()) {}

    /// An error that names a fault needs no weighing: it stands as the same fault in a log does.
    void addBreakdowns() {
        for (const auto& run : diagnosis_->judgement.runs) {
            for (const auto& each : breakdownsIn(*snapshot_, run.id)) {
                brokeDown_.emplace(each.node, run.id);
                brokenRuns_.insert(run.id);
                wasAccused_[indexOf(each.node)] = true;
                out_->observations.push_back(
                    {.subject = {each.node},
                     .when = whenOfRun(run.id),
                     .fault = &faults_->at(each.error->fault),
                     .account = [each] {
                         return Account{fmt::format("An NCCL run died with '{}' on it", each.error->words),
                                        {each.evidence},
                                        page::nccl};
                     }});
            }
        }
    }

    void addBlame() {
        const auto& blame = diagnosis_->blame;
        for (const auto& each : blame.bad) {
            if (!onlyBrokeDown(each)) {
                accuse(each.node, convictionFor(each.failures), each.failures,
                       "NCCL convicts it: " + each.reason, failedPairOf(each));
            }
        }
        for (const auto& each : blame.unresolved) {
            if (!onlyBrokeDown(each) && !isConvictedByBisection(each.node) && !areOfFabric(each.failures)) {
                doubt(each.node, each.failures, "NCCL leaves it in doubt: " + each.reason, each.test);
            }
        }
        for (const auto& link :
             filtered(blame.links, [&](const Link& each) { return !areOfFabric(each.failures); })) {
            for (const auto& [end, other] : {std::pair(link.a, link.b), {link.b, link.a}}) {
                accuse(end, "bad_link", link.failures,
                       "NCCL is slow between it and " + Phrase(snapshot_->host(other)) +
                           ", and each passes with other nodes",
                       {link.a, link.b});
            }
        }
    }

    void addBisection(const bisect::Status& status) {
        for (const auto& node : status.nodes) {
            const auto id = idOf(node.name);
            const bool bad = node.standing.key == "bad";
            const bool endsLink = std::ranges::any_of(status.links, [&](const auto& link) {
                return link.first == node.name || link.second == node.name;
            });
            const bool known = indexOf(id) < accused_.size();
            // The blame may have said the same, from the same runs.
            const bool told = known && (bad ? isConvicted(id) : accused_[indexOf(id)]);
            if ((bad || endsLink || node.standing.key == "suspect") && !told &&
                !(known && passedSince(status, id))) {
                out_->observations.push_back(
                    {.subject = {id},
                     .fault = &faults_->at(endsLink ? "bad_link" : (bad ? "slow_nccl" : "slow_nccl_doubt")),
                     .test = test_,
                     .account = [&node, &status, bad,
                                 evidence =
                                     known ? evidenceOfRuns(failuresOf(id)) : std::vector<Evidence>()] {
                         return Account{.text = fmt::format("The bisection {}: {}",
                                                            bad ? "convicts it" : "has not cleared it",
                                                            node.reason),
                                        .evidence = evidence,
                                        .page = page::bisection,
                                        .collective = status.bisection.collective};
                     }});
                if (known) {
                    accused_[indexOf(id)] = true;
                }
            }
        }
    }

    /// For the nodes that nothing accuses, and that have failed runs all the same.
    void addBystanders() {
        for (std::size_t at = 0; at < accused_.size(); ++at) {
            const auto node = idAt<NodeId>(at);
            const auto& runs = diagnosis_->runsOfNode[at];
            if (accused_[at] || wasAccused_[at] || runs.empty() || !runAt(runs[0]).fails()) {
                continue;
            }
            const std::array failure = {runAt(runs[0]).id};
            if (areOfFabric(failuresOf(node))) {
                continue;
            }
            if (const auto island = diagnosis_->blame.islandOf(node)) {
                accuse(node, "common_cause", failure,
                       fmt::format(
                           "It is in group {} of a split fabric, and fails NCCL runs with nodes outside it",
                           islandName(*island)),
                       {})
                    .retest = test_;
            } else if (!hasOwnTest(node) && !onlyWitnessed(runs) &&
                       std::ranges::none_of(runs, [&](std::size_t run) { return runAt(run).passes(); })) {
                doubt(node, failure,
                      "It was only in NCCL runs that another fault spoilt, so it has passed no test", {});
            }
        }
    }

    /// Convictions and bad links that a later round of runs has lifted.
    void addHistory() {
        const auto* earlier = results_->earlier.get();
        if (earlier == nullptr) {
            return;
        }
        const auto add = [&](NodeId node, std::string_view fault, std::span<const RunId> failures,
                             Phrase text) {
            const auto when = whenOfRuns(failures);
            if (!accused_[indexOf(node)] &&
                std::ranges::any_of(diagnosis_->runsOfNode[indexOf(node)], [&](auto at) {
                    return runAt(at).passes() && isAfter(whenOfRun(runAt(at).id), when);
                })) {
                open(node, fault, failures, std::move(text), {});
                wasAccused_[indexOf(node)] = true;
            }
        };
        for (const auto& each : earlier->blame.bad) {
            if (!onlyBrokeDown(each)) {
                add(each.node, convictionFor(each.failures), each.failures,
                    "NCCL convicted it: " + each.reason);
            }
        }
        for (const auto& link : earlier->blame.links) {
            for (const auto& [end, other] : {std::pair(link.a, link.b), {link.b, link.a}}) {
                add(end, "bad_link", link.failures,
                    "NCCL was slow between it and " + Phrase(snapshot_->host(other)));
            }
        }
    }

    void addPasses(const std::vector<bool>& hasOtherFaults) {
        for (std::size_t node = 0; node < accused_.size(); ++node) {
            if (accused_[node] || (!hasOtherFaults[node] && !wasAccused_[node])) {
                continue;
            }
            for (const auto at : diagnosis_->runsOfNode[node]) {
                if (const auto* run = &runAt(at); run->passes()) {
                    out_->observations.push_back(
                        {.subject = {idAt<NodeId>(node)},
                         .effect = Effect::passes,
                         .when = whenOfRun(run->id),
                         .test = test_,
                         .whole = true,
                         .account = [run] { return Account{"an NCCL run", {run->evidence}, page::nccl}; }});
                }
            }
        }
    }

    void addFindings() {
        if (!diagnosis_->blame.islands.empty()) {
            out_->findings.push_back(findingOnIslands());
        }
        std::set<RunId> undecided;
        for (const auto& each : diagnosis_->blame.unresolved) {
            if (accused_[indexOf(each.node)]) {
                undecided.insert(each.failures.begin(), each.failures.end());
            }
        }
        undecided.insert(diagnosis_->blame.unexplained.begin(), diagnosis_->blame.unexplained.end());
        std::set<std::vector<NodeId>> told;
        for (const auto id : undecided) {
            if (const auto& run = *diagnosis_->judgement.find(id);
                run.nodes.size() > 3 && run.status == Status::slow && !isSettledByBisection(run) &&
                told.insert(run.nodes).second) {
                out_->findings.push_back(findingOnSlowRun(run));
            }
        }
    }

private:
    bool areOfFabric(std::span<const RunId> failures) const {
        return !failures.empty() &&
               std::ranges::all_of(failures, [&](RunId run) { return results_->ofFabric.contains(run); });
    }

    const JudgedRun& runAt(std::size_t at) const { return diagnosis_->judgement.runs[at]; }
    When whenOfRun(RunId id) const {
        return whenOf(*snapshot_, snapshot_->run(id).time, snapshot_->run(id).evidence);
    }

    When whenOfRuns(std::span<const RunId> runs) const {
        auto last = whenOfRun(std::ranges::max(runs, {}, [&](RunId id) { return snapshot_->run(id).time; }));
        std::ranges::for_each(
            runs, [&](RunId id) { last.imported = std::max(last.imported, whenOfRun(id).imported); });
        return last;
    }

    bool onlyBrokeDown(const BlamedNode& accused) const {
        return std::ranges::all_of(accused.failures,
                                   [&](RunId id) { return brokeDown_.contains({accused.node, id}); });
    }

    /// Each of the runs died of a fault that a node's own error names, which says nothing against the others.
    bool onlyWitnessed(std::span<const std::size_t> runs) const {
        return std::ranges::all_of(runs, [&](std::size_t at) { return brokenRuns_.contains(runAt(at).id); });
    }

    Status worstOf(std::span<const RunId> failures) const {
        const auto statusOf = [&](RunId id) { return diagnosis_->judgement.find(id)->status; };
        return statusOf(std::ranges::min(failures, {}, statusOf));
    }

    std::string_view convictionFor(std::span<const RunId> failures) const {
        const auto worst = worstOf(failures);
        if (worst == Status::wrong) {
            return "wrong_nccl";
        }
        return worst == Status::incomplete ? "dead_nccl" : "slow_nccl";
    }

    bool isConvicted(NodeId node) const {
        return std::ranges::count(diagnosis_->blame.bad, node, &BlamedNode::node) > 0;
    }

    /// A pair that it failed in, with a node that has passed: after a repair, the same test is the surest.
    /// Empty if there is none.
    std::vector<NodeId> failedPairOf(const BlamedNode& convicted) const {
        const auto isSound = [&](NodeId node) {
            return node == convicted.node ||
                   (!isConvicted(node) && std::ranges::any_of(diagnosis_->runsOfNode[indexOf(node)],
                                                              [&](auto at) { return runAt(at).passes(); }));
        };
        for (const auto id : convicted.failures) {
            if (const auto& nodes = diagnosis_->judgement.find(id)->nodes;
                nodes.size() == 2 && std::ranges::all_of(nodes, isSound)) {
                return nodes;
            }
        }
        return {};
    }

    bool hasOwnTest(NodeId node) const {
        return std::ranges::any_of(*results_->fleets, [&](const auto& test) {
            const auto& fleet = *test;
            return !fleet.runClass && fleet.metric.name != fabricTest &&
                   !std::ranges::binary_search(fleet.untested, static_cast<std::uint32_t>(node), {},
                                               &Ref::id);
        });
    }

    NodeId idOf(const std::string& name) {
        if (const auto node = snapshot_->findNode(name)) {
            return *node;
        }
        const auto place =
            static_cast<std::size_t>(std::ranges::find(*strangers_, name) - strangers_->begin());
        if (place == strangers_->size()) {
            strangers_->push_back(name);
        }
        return idAt<NodeId>(snapshot_->nodeCount() + place);
    }

    /// A bisection that has been left for another takes no more runs, so a later pass is not among its own.
    bool passedSince(const bisect::Status& status, NodeId node) const {
        const auto& runs = diagnosis_->runsOfNode[indexOf(node)];
        return &status != results_->bisections->back().get() &&
               std::ranges::any_of(runs, [&](std::size_t at) {
                   const auto when = whenOfRun(runAt(at).id);
                   return runAt(at).passes() && when.time && std::ranges::all_of(status.runs, [&](Ref own) {
                              return !own || isAfter(when, whenOfRun(idAt<RunId>(own.id)));
                          });
               });
    }

    bool isConvictedByBisection(NodeId node) const {
        return std::ranges::any_of(*results_->bisections, [&](const bisect::StatusPtr& status) {
            const auto found = std::ranges::find(status->nodes, Ref(node), &bisect::Status::Node::ref);
            return found != status->nodes.end() && found->standing.key == "bad" &&
                   !passedSince(*status, node);
        });
    }

    /// Whether the run held a node, or both ends of a link, that the bisection found bad.
    bool isExplainedBy(const bisect::Status& status, RunId id) const {
        const auto& nodes = diagnosis_->judgement.find(id)->nodes;
        const auto ranOn = [&](const std::string& name) {
            const auto node = snapshot_->findNode(name);
            return node && std::ranges::count(nodes, *node) > 0;
        };
        return std::ranges::any_of(status.with("bad"), ranOn) ||
               std::ranges::any_of(status.links,
                                   [&](const auto& link) { return ranOn(link.first) && ranOn(link.second); });
    }

    /// The bisection that found the node good and answers all these runs; null if there is none. It answers a
    /// run that came before the node's pass, or that its culprit explains.
    const bisect::Status::Node* clearedByBisection(NodeId node, std::span<const RunId> failures) const {
        for (const auto& status : *results_->bisections) {
            const auto found = std::ranges::find(status->nodes, Ref(node), &bisect::Status::Node::ref);
            if (found == status->nodes.end() || found->standing.key != "good") {
                continue;
            }
            const auto& outcomes = status->bisection.outcomes;
            const auto pass =
                std::find_if(outcomes.rbegin(), outcomes.rend(), [&](const bisect::Outcome& outcome) {
                    return outcome.passed && std::ranges::count(outcome.hosts, found->name) > 0;
                });
            const auto before =
                std::span(status->runs).first(static_cast<std::size_t>(outcomes.rend() - pass));
            if (std::ranges::all_of(failures, [&](RunId id) {
                    return std::ranges::count(before, Ref(id)) > 0 || isExplainedBy(*status, id);
                })) {
                return &*found;
            }
        }
        return nullptr;
    }

    std::vector<RunId> failuresOf(NodeId node) const {
        return mappedIfPresent(diagnosis_->runsOfNode[indexOf(node)], [&](std::size_t at) {
            return runAt(at).fails() ? std::optional(runAt(at).id) : std::nullopt;
        });
    }

    std::vector<Evidence> evidenceOfRuns(std::span<const RunId> runs) const {
        constexpr std::size_t mostCited = 3;
        return mapped(firstOf(runs, mostCited),
                      [&](RunId id) { return diagnosis_->judgement.find(id)->evidence; });
    }

    /// " (470 GB/s against 937 GB/s)"; empty unless the run was slow.
    std::string speedOf(const JudgedRun& run) const {
        const auto reference = diagnosis_->judgement.cohorts[run.cohort].reference;
        return run.status == Status::slow && reference
                   ? fmt::format(" ({} against {})", displayBusbw(*run.busbw), displayBusbw(*reference))
                   : "";
    }

    findings::Proof proofOf(const JudgedRun& run) const {
        const auto& runClass = diagnosis_->judgement.classOf(run);
        return {{{pageChoices::ncclRuns, Family{runClass.collective, runClass.gpusPerNode}.title()}}};
    }

    findings::Finding findingOnIslands() const {
        const auto& blame = diagnosis_->blame;
        auto between = filtered(diagnosis_->judgement.runs, [&](const JudgedRun& run) {
            return run.status == Status::slow && std::ranges::any_of(run.nodes, [&](NodeId node) {
                       return blame.islandOf(node) != blame.islandOf(run.nodes[0]);
                   });
        });
        std::ranges::stable_sort(between, {},
                                 [&](const JudgedRun& run) { return diagnosis_->judgement.shareOf(run); });
        const auto* usual = between.empty() ? nullptr : &between[between.size() / 2];
        const auto smallest = std::ranges::min(blame.islands, {}, std::ranges::size);
        return {
            .remark = {Tone::bad,
                       fmt::format("NCCL splits the nodes into {}, fast inside and slow between{}. Look at "
                                   "the fabric, not at the nodes. The smallest group is ",
                                   counted(blame.islands.size(), "group"),
                                   usual != nullptr ? speedOf(*usual) : "") +
                           snapshot_->list(smallest) + "."},
            .page = page::nccl,
            .proof = usual != nullptr ? proofOf(*usual) : findings::Proof(),
            .nodes = snapshot_->names(smallest)};
    }

    findings::Observation& open(NodeId node, std::string_view fault, std::span<const RunId> failures,
                                Phrase text, std::vector<NodeId> run) {
        const auto& first = *diagnosis_->judgement.find(failures[0]);
        Account account{.text = std::move(text) + speedOf(first),
                        .evidence = evidenceOfRuns(failures),
                        .page = page::nccl,
                        .run = first.nodes.size() == 1
                                   ? first.nodes
                                   : (run.size() > 1 ? std::move(run) : std::vector<NodeId>()),
                        .collective = diagnosis_->judgement.classOf(first).collective,
                        .proof = proofOf(first),
                        .distance = 1 - diagnosis_->judgement.shareOf(first).value_or(1)};
        return out_->observations.emplace_back(
            findings::Observation{.subject = {node},
                                  .when = whenOfRuns(failures),
                                  .fault = &faults_->at(fault),
                                  .test = test_,
                                  .account = [told = std::move(account)] { return told; }});
    }

    findings::Observation& accuse(NodeId node, std::string_view fault, std::span<const RunId> failures,
                                  Phrase text, std::vector<NodeId> run) {
        accused_[indexOf(node)] = true;
        return open(node, fault, failures, std::move(text), std::move(run));
    }

    void doubt(NodeId node, std::span<const RunId> failures, Phrase text, std::vector<NodeId> run) {
        const auto* cleared = clearedByBisection(node, failures);
        const auto fault = fmt::format("{}_doubt", convictionFor(failures));
        if (cleared == nullptr) {
            accuse(node, fault, failures, std::move(text), std::move(run));
            return;
        }
        // It was only ever a suspect, so it has had no fault to be monitored for. An earlier case may hold
        // the suspicion as one.
        wasAccused_[indexOf(node)] = true;
        out_->observations.push_back(
            {.subject = {node}, .effect = Effect::closes, .fault = &faults_->at(fault), .account = [cleared] {
                 return Account{"the bisection: " + cleared->reason, {}, page::bisection};
             }});
    }

    bool isSettledByBisection(const JudgedRun& run) const {
        return std::ranges::any_of(*results_->bisections, [&](const bisect::StatusPtr& status) {
            return status->done() && std::ranges::all_of(run.nodes, [&](NodeId node) {
                       return std::ranges::count(status->nodes, Ref(node), &bisect::Status::Node::ref) > 0;
                   });
        });
    }

    findings::Finding findingOnSlowRun(const JudgedRun& run) const {
        const auto rack = commonRack(run.nodes, snapshot_->topology());
        const auto hostlist = compressHostlist(snapshot_->names(run.nodes));
        const bool underWay = !results_->bisections->empty() && !results_->bisections->back()->done() &&
                              std::ranges::count(results_->bisections->back()->nodes, Ref(run.nodes[0]),
                                                 &bisect::Status::Node::ref) > 0;
        const auto& group = rack ? snapshot_->topology().group(*rack) : Group();
        const auto reference = diagnosis_->judgement.cohorts[run.cohort].reference;
        return {
            {Tone::bad, fmt::format("NCCL is slow on {}: {} GB/s{}, and no run tells which node slows it. {}",
                                    rack ? snapshot_->topology().label(*rack) : shortened(hostlist, 80),
                                    formatNumber(*run.busbw, 0),
                                    reference ? " against " + formatNumber(*reference, 0) : "",
                                    underWay ? "Its bisection is under way."
                                             : "Bisect it: faultline bisect CASE start " +
                                                   (group.nodes.size() == run.nodes.size()
                                                        ? "--rack " + shellQuoted(group.name)
                                                        : "--nodes " + shellQuoted(hostlist)))},
            page::bisection,
            rack ? Ref(*rack) : Ref(run.id)};
    }

    const Results* results_;
    const catalog::Faults* faults_;
    const Diagnosis* diagnosis_;
    const Snapshot* snapshot_;
    const catalog::Retest* test_;
    std::vector<std::string>* strangers_;
    Observed* out_;
    /// By NodeId: it has an open fault in NCCL; it has one that is closed.
    std::vector<bool> accused_;
    std::vector<bool> wasAccused_;
    std::set<std::pair<NodeId, RunId>> brokeDown_;
    std::set<RunId> brokenRuns_;
};

} // namespace

void observeBlame(const Context& context, const Results& results, findings::TestQuery& query, Observed& out) {
    NcclObserver observer(context, results, query.unknownHosts, out);
    observer.addBreakdowns();
    observer.addBlame();
    std::ranges::for_each(*results.bisections, [&](const auto& status) { observer.addBisection(*status); });
    observer.addBystanders();
    observer.addHistory();
    observer.addPasses(query.awaitsPass);
    observer.addFindings();
}

} // namespace faultline::nccl
