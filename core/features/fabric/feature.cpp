#include "core/features/fabric/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/observe.h"
#include "core/features/fabric/present/describe.h"
#include "core/features/fabric/present/names.h"
#include "core/features/fabric/present/tier_figure.h"
#include "core/features/fabric/settings.h"
#include "core/features/nccl/feature.h"

#include <fmt/format.h>

namespace faultline::fabric {
namespace {

findings::ObservedPtr observeHosts(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeCables>(context, judgementFor(request));
}

/// A drag may change which NCCL runs are slow, and so the findings.
findings::Observed observeWithRuns(const Request& request, const findings::Context& context,
                                   findings::TestQuery& query) {
    const auto diagnosis = diagnosisFor(request);
    return {.observations = passesOf(diagnosis->judgement, context, query),
            .findings = findingsOf(*diagnosis),
            .inputs = {diagnosis}};
}

void addCablesOfNode(const Request& request, NodeId node, std::vector<Moment>& moments) {
    const auto judgement = judgementFor(request);
    const auto& fabric = *judgement->fabric;
    for (const auto at : fabric.cablesOfNode[indexOf(node)]) {
        for (const auto& reason : judgement->reasonsOfCable(at)) {
            if (const auto time = reason.when.time; time && needsWork(reason.action)) {
                moments.push_back({Moment::Lane::checks,
                                   {*time, *time},
                                   termOf(reason.action).tone,
                                   "Cable " + nameOf(fabric, fabric.cables[at]) + ": " + reason.text,
                                   reason.evidence.at(0)});
            }
        }
    }
}

std::vector<Section> inspectCables(const Request& request, const Inspected& inspected) {
    const auto node = inspected.node();
    return node && !fabricFor(request)->cablesOfNode[indexOf(*node)].empty()
               ? std::vector{describeCablesOf(diagnosisFor(request)->judgement, *node)}
               : std::vector<Section>();
}

std::vector<Coverage> fabricCoverage(const Request& request) {
    const auto fabric = fabricFor(request);
    return {{{"fabric", "InfiniBand fabric"},
             fabric->cables.empty() ? "" : sizeOf(*fabric),
             "Bad cables and switches",
             "ibnetdiscover > fabric.txt; ibqueryerrors --report-port > errors.txt",
             "the InfiniBand fabric"}};
}

Chapter::Content fabricChapter(const Request& request) {
    constexpr std::size_t mostListed = 60;
    const auto diagnosis = diagnosisFor(request);
    if (diagnosis->fabric().cables.empty()) {
        return {};
    }
    const auto shown = shownOf(*diagnosis, request.scope);
    auto sections = describe(diagnosis, shown, mostListed);
    addFigures(sections[0], {tierFigure(diagnosis, request.scope).figure});
    return {std::move(sections),
            {cableTable(diagnosis, shown.cables), switchTable(diagnosis, shown.switches)},
            {{"Trunk", "A cable between two switches."},
             {"Rail", "The leaf switches that the same adapter of every host is cabled to."}}};
}

Value::Record fabricData(const Request& request) {
    const auto diagnosis = diagnosisFor(request);
    // `faultline fabric` lists the sound ones too.
    return {
        {"fabric", toValue(diagnosis, shownOf(*diagnosis, request.scope).withReasons(diagnosis->judgement))}};
}

constexpr std::array fabricChapters = {
    Chapter{"fabric", "Cables and switches", page::hardware, fabricChapter, fabricData}};

constexpr std::array fabricTables = {
    SqlTable{"cables",
             "action TEXT,host TEXT,name TEXT,port INTEGER,peer TEXT,peer_port INTEGER,width TEXT,speed "
             "TEXT,serial TEXT,reasons TEXT",
             [](const Request& request) {
                 const auto diagnosis = diagnosisFor(request);
                 return cableTable(diagnosis, shownOf(*diagnosis, {}).cables);
             }},
    SqlTable{"links",
             "kind TEXT,a_kind TEXT,a_host TEXT,a_name TEXT,a_port INTEGER,b_kind TEXT,b_host TEXT,b_name "
             "TEXT,b_port INTEGER,"
             "width TEXT,speed TEXT,time_us INTEGER,source TEXT,line INTEGER",
             [](const Request& request) { return linkTable(request.snapshot); }}};

Digest digestOfFabric(const Request& request) {
    const auto diagnosis = diagnosisFor(request);
    const auto shown = shownOf(*diagnosis, request.scope);
    return {.summary = {conclusionOf(diagnosis->judgement, shown), page::hardware},
            .counts = tallyOf(diagnosis->judgement, shown),
            .findings = findingsOf(*diagnosis),
            .figure = ifDrawn(tierFigure(diagnosis, request.scope).figure)};
}

constexpr std::array fabricEvidence = {
    EvidenceKind{{"fabric", "InfiniBand fabric"},
                 EvidenceKind::Role::tells,
                 80,
                 [](const Request& request) { return hasCables(*request.snapshot); },
                 digestOfFabric}};

} // namespace

FabricPtr fabricFor(const Request& request) {
    return request.cached<joinListings>(request.snapshot,
                                        Scope{.since = request.judged.since, .until = request.judged.until});
}

JudgementPtr judgementFor(const Request& request) {
    return request.cached<judge>(fabricFor(request), request.settings.startingWith("fabric."));
}

DiagnosisPtr diagnosisFor(const Request& request) {
    const auto judgement = judgementFor(request);
    const bool canJoin = !judgement->fabric->cables.empty() && !request.snapshot->records().ncclRuns.empty();
    return request.cached<joinRuns>(judgement, canJoin ? nccl::diagnosisFor(request.ofAllJudged()) : nullptr);
}

bool hasCables(const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.records().fabric, [](const FabricListing& each) {
        return !each.links.empty() || !each.counted.empty() || each.devicesAsked > 0;
    });
}

constinit const Feature feature{.settings = setting::ofFabric,
                                .observe = observeHosts,
                                .observeTests = observeWithRuns,
                                .timeline = addCablesOfNode,
                                .inspect = inspectCables,
                                .coverage = fabricCoverage,
                                .chapters = fabricChapters,
                                .tables = fabricTables,
                                .evidence = fabricEvidence};

} // namespace faultline::fabric
