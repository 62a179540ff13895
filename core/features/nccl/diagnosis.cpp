#include "core/features/nccl/diagnosis.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace faultline::nccl {
namespace {

std::vector<Family> familiesOf(const Diagnosis& diagnosis) {
    const auto& judgement = diagnosis.judgement;
    std::map<std::pair<std::string, std::size_t>, Family> byKey;
    for (std::size_t at = 0; at < judgement.runs.size(); ++at) {
        if (const auto& run = judgement.runs[at]; diagnosis.shows(run)) {
            const auto& runClass = judgement.classOf(run);
            auto& family = byKey
                               .try_emplace({runClass.collective, runClass.gpusPerNode},
                                            Family{runClass.collective, runClass.gpusPerNode})
                               .first->second;
            family.runs.push_back(at);
            family.failing += run.status != Status::ok ? 1 : 0;
        }
    }
    auto families = valuesOf(std::move(byKey));
    std::ranges::stable_sort(families, std::greater(), [](const Family& family) {
        return std::pair(family.failing, family.runs.size());
    });
    return families;
}

void narrowBlame(Diagnosis& diagnosis) {
    auto& blame = diagnosis.blame;
    const auto hidden = [&](const BlamedNode& accusation) { return !diagnosis.shows(accusation.node); };
    const auto hiddenRun = [&](RunId id) { return !diagnosis.shows(*diagnosis.judgement.find(id)); };
    std::erase_if(blame.bad, hidden);
    std::erase_if(blame.unresolved, hidden);
    std::erase_if(blame.links,
                  [&](const Link& link) { return !diagnosis.shows(link.a) && !diagnosis.shows(link.b); });
    std::erase_if(blame.unexplained, hiddenRun);
    std::erase_if(blame.contradicted, hiddenRun);
}

} // namespace

std::string Family::title() const {
    return gpusPerNode == 0 ? collective
                            : fmt::format("{}, {} a node", collective, counted(gpusPerNode, "GPU"));
}

std::optional<GroupId> rackToBisect(const Diagnosis& diagnosis, Ref focus) {
    const auto& topology = diagnosis.snapshot().topology();
    const auto& judgement = diagnosis.judgement;
    std::optional<GroupId> rack;
    switch (focus.kind) {
    case Ref::Kind::group: rack = idAt<GroupId>(focus.id); break;
    case Ref::Kind::node: rack = topology.rackOf(idAt<NodeId>(focus.id)); break;
    case Ref::Kind::run:
        rack = commonRack(diagnosis.snapshot().run(idAt<RunId>(focus.id)).nodes(), topology);
        break;
    case Ref::Kind::none: break;
    }
    if (rack) {
        return rack;
    }
    double slowest = HUGE_VAL;
    for (const auto& run : judgement.runs) {
        if (const double share = judgement.shareOf(run).value_or(1);
            run.fails() && diagnosis.shows(run) && judgement.classOf(run).extent == RunClass::Extent::rack &&
            share < slowest) {
            slowest = share;
            rack = commonRack(run.nodes, topology);
        }
    }
    return rack;
}

std::string islandName(std::size_t island) {
    return island < 26 ? std::string(1, static_cast<char>('A' + island)) : std::to_string(island + 1);
}

bool Diagnosis::shows(const JudgedRun& run) const {
    return run.nodes.empty() ? std::ranges::count(inScope, false) == 0
                             : std::ranges::any_of(run.nodes, [&](NodeId node) { return shows(node); });
}

std::optional<Term> Diagnosis::standingOf(NodeId node) const {
    if (std::ranges::binary_search(blame.bad, node, {}, &BlamedNode::node)) {
        return Term{"bad", "Bad in NCCL", Tone::bad};
    }
    if (std::ranges::binary_search(blame.unresolved, node, {}, &BlamedNode::node)) {
        return Term{"unresolved", "NCCL suspect", Tone::warning};
    }
    const bool linked =
        std::ranges::any_of(blame.links, [&](const Link& link) { return link.a == node || link.b == node; });
    return linked ? std::optional(Term{"link", "End of a bad link", Tone::warning}) : std::nullopt;
}

Diagnosis diagnose(std::shared_ptr<const Snapshot> snapshot, const Scope& scope, const Settings& settings) {
    Diagnosis diagnosis{judge(std::move(snapshot), scope, settings)};
    const auto& runs = diagnosis.judgement.runs;
    diagnosis.inScope = ScopeFilter(scope, diagnosis.snapshot()).nodes();
    diagnosis.blame = assignBlame(diagnosis.judgement);
    narrowBlame(diagnosis);
    diagnosis.families = familiesOf(diagnosis);
    diagnosis.runsOfNode.resize(diagnosis.snapshot().nodeCount());
    for (const bool failing : {true, false}) {
        for (std::size_t at = 0; at < runs.size(); ++at) {
            for (const auto node :
                 (runs[at].status != Status::ok) == failing ? runs[at].nodes : std::span<const NodeId>()) {
                diagnosis.runsOfNode[indexOf(node)].push_back(at);
            }
        }
    }
    diagnosis.traits = sharedTraits(diagnosis);
    diagnosis.patterns = patternsIn(diagnosis);
    return diagnosis;
}

} // namespace faultline::nccl
