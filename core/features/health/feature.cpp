#include "core/features/health/feature.h"

#include "core/cluster/case_settings.h"
#include "core/features/blackholes/feature.h"
#include "core/features/extent.h"
#include "core/features/health/digest.h"
#include "core/features/health/observe.h"
#include "core/features/health/present/describe.h"

#include <algorithm>
#include <map>

namespace faultline::health {
namespace {

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeChecks>(context, blackholes::attemptsFor(request));
}

/// A burst is one moment.
void addBursts(const Request& request, NodeId node, std::vector<Moment>& moments) {
    std::map<const void*, std::size_t> open;
    const auto signs = signsFor(request);
    const auto own = signs->of(node);
    const auto first = moments.size();
    for (auto sign = own.rbegin(); sign != own.rend(); ++sign) {
        const bool logged = sign->kind == Sign::Kind::line;
        if (!sign->time || (logged && moments.size() - first >= Moment::mostInLane)) {
            continue;
        }
        const void* kind =
            logged ? static_cast<const void*>(signs->log->kind(sign->at).signature) : sign->illness;
        if (const auto found = open.find(kind);
            found != open.end() &&
            abs(moments[found->second].period.start - *sign->time) < std::chrono::hours(1)) {
            moments[found->second].period.start = std::min(moments[found->second].period.start, *sign->time);
            continue;
        }
        open[kind] = moments.size();
        moments.push_back({logged ? Moment::Lane::log : Moment::Lane::checks,
                           {*sign->time, *sign->time},
                           sign->tone,
                           signs->wordsOf(*sign),
                           signs->evidenceOf(*sign)});
    }
}

std::vector<Section> inspectSigns(const Request& request, const Inspected& inspected) {
    const auto node = inspected.node();
    return node ? inspect(*signsFor(request), *node) : std::vector<Section>();
}

std::vector<Coverage> coverage(const Request& request) {
    Extent extent(*request.snapshot);
    for (const auto& result : request.snapshot->records().checks) {
        if (result.check != nodeState) {
            extent.add(result.node, result.time);
        }
    }
    return {{{"checks", "Health checks"},
             extent.text(),
             "Memory errors, ports and GPU serials",
             "pdsh -a 'nvidia-smi -q; ibstat' > checks.txt"}};
}

} // namespace

SignsPtr signsFor(const Request& request) {
    return request.cached<gather>(
        logFor(request),
        request.settings.only({&setting::sku, &setting::skuDefinition, &setting::ownFaults}));
}

FindingsPtr findingsFor(const Request& request) {
    return request.cached<find>(signsFor(request), request.scope);
}

constinit const Feature feature{.observe = observe,
                                .timeline = addBursts,
                                .inspect = inspectSigns,
                                .coverage = coverage,
                                .evidence = evidenceKinds};

} // namespace faultline::health
