#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/features/outliers/subjects.h"

#include <algorithm>
#include <map>

namespace faultline::outliers {
namespace {

using nccl::RunClass;
using RunsByClass = std::map<RunClass, std::vector<RunId>>;

/// Runs of pairs and of parts of a rack serve to locate a fault, and do not measure a fleet's health.
bool isDiagnostic(const RunClass& runClass) {
    return runClass.extent == RunClass::Extent::pair ||
           (runClass.extent == RunClass::Extent::group && runClass.reach == RunClass::Reach::insideRack);
}

RunsByClass classifyRuns(const Snapshot& snapshot, const ScopeFilter& scope, std::size_t& leftOut) {
    RunsByClass classes;
    const auto& runs = snapshot.records().ncclRuns;
    for (std::size_t id = 0; id < runs.size(); ++id) {
        const auto& run = runs[id];
        const bool inScope = scope.hasEveryNode() || std::ranges::any_of(run.devices, [&](const auto& d) {
                                 return scope.has(d.node);
                             });
        // A run of one rank communicates with nothing, and so proves nothing.
        if (run.ranks != 1 && inScope && scope.has(run.time)) {
            classes[nccl::classOf(run, snapshot)].push_back(idAt<RunId>(id));
        }
    }
    if (std::ranges::any_of(
            classes, [](const auto& entry) { return !isDiagnostic(entry.first) && entry.first.bytes > 0; })) {
        for (const auto& [runClass, ids] : classes) {
            leftOut += isDiagnostic(runClass) ? ids.size() : 0;
        }
        std::erase_if(classes, [](const auto& entry) { return isDiagnostic(entry.first); });
    }
    // A run that did not finish has no message size, so it joins the largest class that is otherwise alike.
    for (auto entry = classes.begin(); entry != classes.end();) {
        std::vector<RunId>* home = nullptr;
        for (auto other = classes.begin(); entry->first.bytes == 0 && other != classes.end(); ++other) {
            if (other->first.bytes == 0) {
                continue;
            }
            auto sizeless = other->first;
            sizeless.bytes = 0;
            // A run that died before it listed its ranks may belong to any class.
            if ((sizeless == entry->first || entry->first.gpusPerNode == 0) &&
                (home == nullptr || other->second.size() >= home->size())) {
                home = &other->second;
            }
        }
        if (home != nullptr) {
            home->insert(home->end(), entry->second.begin(), entry->second.end());
        }
        entry = home != nullptr ? classes.erase(entry) : std::next(entry);
    }
    return classes;
}

Subject namedSubject(const Snapshot& snapshot, RunId id, RunClass::Extent extent) {
    const auto nodes = snapshot.run(id).nodes();
    Subject subject{.ref = id, .rack = nccl::commonRack(nodes, snapshot.topology())};
    if (nodes.empty()) {
        const auto& run = snapshot.run(id);
        subject.name = run.failures.empty() ? Phrase(snapshot.source(run.evidence.source).path)
                                            : Phrase(snapshot.host(run.failures[0].node));
    } else if (extent == RunClass::Extent::rack) {
        subject.name = snapshot.topology().group(subject.rack.value()).name;
        subject.ref = *subject.rack;
    } else if (extent == RunClass::Extent::node) {
        subject.name = snapshot.host(nodes[0]);
        subject.ref = nodes[0];
    } else {
        subject.name = compressHostlist(snapshot.names(nodes));
    }
    return subject;
}

void addRun(Subject& subject, const NcclRun& run) {
    std::vector<NodeId> members;
    std::ranges::set_union(subject.members, run.nodes(), std::back_inserter(members));
    subject.members = std::move(members);
    const auto* row = run.finished ? run.judgedRow() : nullptr;
    subject.runs.push_back({run.time,
                            row != nullptr ? std::optional(row->busbw()) : std::nullopt,
                            {run.evidence.source, row != nullptr ? row->line : run.lastLine}});
    if (run.wrong().value_or(0) > 0) {
        const auto bad =
            std::ranges::find_if(run.rows, [](const auto& each) { return each.wrong.value_or(0) > 0; });
        subject.condition = Condition::wrong;
        subject.evidence = {run.evidence.source, bad != run.rows.end() ? bad->line : run.lastLine};
    }
}

void settle(Subject& subject, const Snapshot& snapshot) {
    std::ranges::stable_sort(subject.runs, {}, &PastRun::time);
    markSuperseded(subject.runs, snapshot);
    const auto result = medianRun(countingRuns(subject.runs));
    subject.value = result.value;
    subject.time = result.time;
    if (subject.condition != Condition::wrong) {
        subject.condition = result.value ? Condition::measured : Condition::notMeasured;
        subject.evidence = result.evidence;
    }
}

Fleet fleetOf(const std::shared_ptr<const Snapshot>& snapshot, const ScopeFilter& scope,
              const RunClass& runClass, std::span<const RunId> runs) {
    static constexpr std::array nouns = {"rack", "group", "pair", "node"};
    Fleet fleet{.snapshot = snapshot,
                .id = nccl::testIdOf(runClass),
                .metric = {std::string(ncclTest), "GB/s", runClass.gpuModel, runClass.gpusPerNode,
                           Metric::Kind::quantity, Direction::higherIsBetter},
                .variant = runClass.describe(),
                .noun = nouns.at(indexOf(runClass.extent)),
                .runClass = runClass};
    std::map<std::string, Subject, decltype(&naturalLess)> subjects(naturalLess);
    for (const auto id : runs) {
        auto named = namedSubject(*snapshot, id, runClass.extent);
        const auto name = named.name.text();
        addRun(subjects.try_emplace(name, std::move(named)).first->second, snapshot->run(id));
        fleet.span = std::max(fleet.span, snapshot->run(id).nodes().size());
    }
    for (const auto rack :
         runClass.extent == RunClass::Extent::rack ? snapshot->topology().racks() : std::vector<GroupId>()) {
        const auto& group = snapshot->topology().group(rack);
        if (!subjects.contains(group.name) &&
            std::ranges::any_of(group.nodes, [&](NodeId node) { return scope.has(node); })) {
            fleet.untested.emplace_back(rack);
        }
    }
    for (auto& [name, subject] : subjects) {
        settle(subject, *snapshot);
        fleet.subjects.push_back(std::move(subject));
    }
    return fleet;
}

} // namespace

std::vector<Fleet> ncclFleets(const std::shared_ptr<const Snapshot>& snapshot, const ScopeFilter& scope) {
    std::vector<Fleet> fleets;
    std::size_t leftOut = 0;
    for (const auto& [runClass, runs] : classifyRuns(*snapshot, scope, leftOut)) {
        fleets.emplace_back(fleetOf(snapshot, scope, runClass, runs)).runsLeftOut = leftOut;
    }
    return fleets;
}

} // namespace faultline::outliers
