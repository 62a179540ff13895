#include "core/features/nccl/blame.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/nccl/breakdowns.h"
#include "core/features/nccl/islands.h"
#include "core/features/nccl/passes.h"
#include "core/features/nccl/repeats.h"
#include "core/stats/hitting_set.h"

#include <fmt/format.h>

#include <algorithm>

namespace faultline::nccl {
namespace {

using Pair = std::pair<NodeId, NodeId>;

/// A node in this many bad links, and in more failing pairs than passing ones, is itself unresolved.
constexpr std::size_t hubLinks = 3;

/// Errors that a wrong command line or environment gives on a healthy node.
constexpr std::array<std::string_view, 7> setupErrors = {
    "out of memory",          "invalid usage",          "invalid argument",   "invalid device ordinal",
    "unhandled system error", "no CUDA-capable device", "busy or unavailable"};

class BlameFinder {
public:
    explicit BlameFinder(const Judgement& judgement)
        : judgement_(&judgement), snapshot_(judgement.snapshot.get()),
          runs_(settleRepeats(judgement, contradicted_)), passes_(judgement, runs_) {}

    Blame conclude() {
        blame_.islands = findIslands(*judgement_, runs_);
        for (const auto* run : runs_) {
            if (run->passes() && run->nodes.size() == 2) {
                passingPairs_.insert({judgement_->classOf(*run).collective, {run->nodes[0], run->nodes[1]}});
            }
        }
        auto failures =
            filtered(runs_, [&](const JudgedRun* run) { return run->fails() && !spansIslands(*run); });
        for (const auto* run : failures) {
            if (run->nodes.size() == 2 && suspectsOf(*run).empty()) {
                links_[{run->nodes[0], run->nodes[1]}].push_back(run);
            }
        }
        std::erase_if(failures, [&](const JudgedRun* run) { return holdsLink(*run); });
        markHubsUnresolved();
        blameNodes(failures);
        for (const auto* run : contradicted_) {
            blame_.contradicted.push_back(run->id);
            markContradicted(*run);
        }
        for (const auto& [pair, runs] : links_) {
            blame_.links.push_back(
                {pair.first, pair.second, mapped(runs, &JudgedRun::id), passesOtherwise(pair, *runs[0])});
        }
        blame_.unresolved = valuesOf(std::move(unresolved_));
        return std::move(blame_);
    }

private:
    bool spansIslands(const JudgedRun& run) const {
        std::set<std::size_t> islands;
        for (const auto node : blame_.islands.empty() ? std::span<const NodeId>() : run.nodes) {
            if (const auto island = blame_.islandOf(node)) {
                islands.insert(*island);
            }
        }
        return islands.size() > 1 && run.status != Status::wrong;
    }

    bool holdsLink(const JudgedRun& run) const {
        const auto endsInRun = [&](const auto& link) {
            return std::ranges::binary_search(run.nodes, link.first.second);
        };
        const auto startsLink = [&](NodeId node) {
            return std::any_of(links_.lower_bound({node, node}), links_.upper_bound({node, run.nodes.back()}),
                               endsInRun);
        };
        return run.status != Status::wrong && std::ranges::any_of(run.nodes, startsLink);
    }

    /// The nodes that a run's errors point at: each that broke down, or else the only one that reported an
    /// error of its own, and did not just see another go away.
    std::vector<NodeId> namedIn(const JudgedRun& run) const {
        auto named = mapped(breakdownsIn(*snapshot_, run.id), &Breakdown::node);
        if (!named.empty()) {
            return named;
        }
        for (const auto& failure : snapshot_->run(run.id).failures) {
            if (!failure.witness && std::ranges::binary_search(run.nodes, failure.node)) {
                named.push_back(failure.node);
            }
        }
        return named.size() == 1 ? named : std::vector<NodeId>();
    }

    std::vector<NodeId> suspectsOf(const JudgedRun& run) const {
        if (auto named = namedIn(run); !named.empty()) {
            return named;
        }
        auto suspects = run.nodes;
        // No pass clears wrong values, and a pass over the network says nothing of the links inside a node.
        if (run.status != Status::wrong && snapshot_->run(run.id).nodes().size() != 1) {
            std::erase_if(suspects, [&](NodeId node) { return passes_.clears(node, run); });
        }
        const auto& errors = snapshot_->run(run.id).failures;
        const auto isWitness = [&](NodeId node) {
            return std::ranges::any_of(errors, [&](const auto& f) { return f.node == node && f.witness; });
        };
        if (!std::ranges::all_of(suspects, isWitness) || suspects.size() < run.nodes.size() ||
            snapshot_->run(run.id).devices.empty()) {
            std::erase_if(suspects, isWitness);
        }
        return suspects;
    }

    void markUnresolved(NodeId node, const Runs& failures, Phrase reason, std::vector<NodeId> test = {}) {
        if (test.empty()) {
            // Suspects get different partners where possible, so that the tests can run at the same time.
            auto partner = passes_.partnerFor(node, *failures[0], partnersGiven_);
            partner = partner ? partner : passes_.partnerFor(node, *failures[0], {});
            test = partner ? std::vector{node, *partner} : std::vector{node};
            partnersGiven_.insert(test.back());
        }
        unresolved_.try_emplace(
            node, BlamedNode{node, std::move(reason), mapped(failures, &JudgedRun::id), std::move(test)});
    }

    /// Says that the node fails only with certain GPUs. Empty unless each run used a GPU that never passed.
    std::string onlyWithGpus(NodeId node, const Runs& failures, bool sameWidth) const {
        auto gpus = passes_.unprovenGpus(node, *failures[0], sameWidth);
        std::set<std::string> all;
        for (const auto* run : failures) {
            const auto unproven = passes_.unprovenGpus(node, *run, sameWidth);
            if (unproven.empty() || run->status == Status::wrong || !passes_.passedLike(node, *run)) {
                return {};
            }
            all.insert(unproven.begin(), unproven.end());
            std::erase_if(gpus, [&](const auto& gpu) { return !unproven.contains(gpu); });
        }
        // If runs use a few GPUs at random, some never pass by chance. So one must be in every failure.
        const auto& named = sameWidth ? gpus : all;
        return named.empty() ? ""
                             : "it passes with some GPUs, and fails only with " +
                                   listed({named.begin(), named.end()}, 8).text();
    }

    bool passesOtherwise(Pair pair, const JudgedRun& failure) const {
        return passingPairs_.contains({judgement_->classOf(failure).collective, pair});
    }

    /// Replaces many bad links at one node by marking that node as unresolved.
    void markHubsUnresolved() {
        std::map<NodeId, Runs> failuresOf;
        std::map<NodeId, std::size_t> linksOf;
        for (const auto& [pair, runs] : links_) {
            for (const auto node : {pair.first, pair.second}) {
                failuresOf[node].insert(failuresOf[node].end(), runs.begin(), runs.end());
                ++linksOf[node];
            }
        }
        std::vector<std::size_t> passingPairs(snapshot_->nodeCount());
        for (const auto& [collective, pair] : passingPairs_) {
            ++passingPairs[indexOf(pair.first)];
            ++passingPairs[indexOf(pair.second)];
        }
        for (const auto& [node, failures] : failuresOf) {
            if (const auto gpus = onlyWithGpus(node, failures, true); linksOf[node] >= 2 && !gpus.empty()) {
                markUnresolved(node, failures, gpus);
            } else if (linksOf[node] >= hubLinks && failures.size() > passingPairs[indexOf(node)]) {
                markUnresolved(node, failures,
                               "it has passed, but fails with " + counted(linksOf[node], "other node"));
            }
        }
        std::erase_if(links_, [&](const auto& link) {
            return unresolved_.contains(link.first.first) || unresolved_.contains(link.first.second);
        });
    }

    void blameNodes(const Runs& failures) {
        std::vector<std::vector<std::uint32_t>> sets;
        std::map<NodeId, Runs> failuresOf;
        for (const auto* run : failures) {
            const auto suspects = suspectsOf(*run);
            if (suspects.empty() && !snapshot_->run(run->id).devices.empty() &&
                std::ranges::none_of(run->nodes, [&](NodeId n) { return unresolved_.contains(n); })) {
                blame_.unexplained.push_back(run->id);
            }
            // If several nodes reported errors of their own, each is at fault and gets its own set.
            const bool eachIsAtFault = suspects.size() > 1 && !namedIn(*run).empty();
            for (const auto node : suspects) {
                if (eachIsAtFault || node == suspects.front()) {
                    sets.emplace_back();
                }
                sets.back().push_back(static_cast<std::uint32_t>(node));
                failuresOf[node].push_back(run);
            }
        }
        const auto smallest = stats::smallestHittingSets(std::move(sets));
        for (const auto id : smallest.certain) {
            blameNode(idAt<NodeId>(id), failuresOf[idAt<NodeId>(id)]);
        }
        for (const auto id : smallest.possible) {
            const auto& own = failuresOf[idAt<NodeId>(id)];
            markUnresolved(idAt<NodeId>(id), own,
                           "other nodes would explain its " + counted(own.size(), "failing run") +
                               " as well");
        }
    }

    /// The node's error message in a run whose errors point at it. Empty if there is none.
    std::string errorOn(NodeId node, const Runs& failures) const {
        for (const auto* run : failures) {
            const auto& errors = snapshot_->run(run->id).failures;
            const auto own = std::ranges::find_if(
                errors, [&](const auto& failure) { return failure.node == node && !failure.witness; });
            if (own != errors.end() && std::ranges::count(namedIn(*run), node) > 0) {
                const auto line = snapshot_->lineAt({run->evidence.source, own->line});
                return contains(line, "'") ? shortened(trim(line.substr(line.find('\''))), 80) : "an error";
            }
        }
        return {};
    }

    /// Why unfinished runs do not prove the node bad. Empty if they do.
    std::string reasonToDoubt(NodeId node, const Runs& failures, const std::string& error) const {
        const auto partnersCleared = [&](const JudgedRun* run) {
            return std::ranges::all_of(
                run->nodes, [&](NodeId other) { return other == node || passes_.clears(other, *run); });
        };
        if (error.empty()) {
            return std::ranges::count_if(failures, partnersCleared) < 2
                       ? "its runs did not finish, which a time limit can also cause"
                       : "";
        }
        if (std::ranges::any_of(setupErrors,
                                [&](std::string_view words) { return contains(error, words); })) {
            return "a run died with " + error + " on it, which the job's own setup can cause";
        }
        return passes_.clears(node, *failures[0])
                   ? "a run died with " + error + " on it, but it has passed others"
                   : "";
    }

    void blameNode(NodeId node, const Runs& failures) {
        const auto count = [&](Status status) {
            return static_cast<std::size_t>(std::ranges::count(failures, status, &JudgedRun::status));
        };
        const auto error = errorOn(node, failures);
        auto doubt = onlyWithGpus(node, failures, false);
        if (doubt.empty() && count(Status::incomplete) == failures.size()) {
            doubt = reasonToDoubt(node, failures, error);
        }
        if (!doubt.empty()) {
            markUnresolved(node, failures, doubt);
            return;
        }
        const auto proof = count(Status::wrong) > 0 ? "some computed wrong values"
                                                    : (error.empty() ? "it has passed none like them"
                                                                     : "a run died with " + error + " on it");
        blame_.bad.push_back(
            {node,
             fmt::format("it alone explains {}, and {}", counted(failures.size(), "failing run"), proof),
             mapped(failures, &JudgedRun::id)});
    }

    void markContradicted(const JudgedRun& run) {
        const auto isBad = [&](NodeId node) {
            return std::ranges::count(blame_.bad, node, &BlamedNode::node) > 0;
        };
        for (const auto node :
             std::ranges::any_of(run.nodes, isBad) ? std::span<const NodeId>() : run.nodes) {
            markUnresolved(node, {&run}, "the same test both passed and failed", run.nodes);
        }
    }

    const Judgement* judgement_;
    const Snapshot* snapshot_;
    Runs contradicted_;
    Runs runs_;
    Passes passes_;
    std::set<std::pair<std::string_view, Pair>> passingPairs_;
    std::map<Pair, Runs> links_;
    std::map<NodeId, BlamedNode> unresolved_;
    std::set<NodeId> partnersGiven_;
    Blame blame_;
};

} // namespace

std::optional<std::size_t> Blame::islandOf(NodeId node) const {
    const auto found = std::ranges::find_if(
        islands, [&](const auto& island) { return std::ranges::binary_search(island, node); });
    return found == islands.end() ? std::nullopt : std::optional<std::size_t>(found - islands.begin());
}

Blame assignBlame(const Judgement& judgement) {
    return BlameFinder(judgement).conclude();
}

} // namespace faultline::nccl
