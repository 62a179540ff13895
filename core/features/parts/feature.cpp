#include "core/features/parts/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/fabric/feature.h"
#include "core/features/fabric/present/describe.h"
#include "core/features/outliers/feature.h"
#include "core/features/parts/present/describe.h"
#include "core/features/verdicts/feature.h"

namespace faultline::parts {
namespace {

Parts partsOf(const verdicts::Verdicts& verdicts) {
    const auto& request = verdicts.request;
    const auto fleets = outliers::fleetsFor(request);
    Parts parts{.inventory =
                    request.cachedByScope<takeInventory>(verdicts.context, fabric::fabricFor(request)),
                .drift = request.cachedByScope<findDrift>(verdicts.context)};
    for (const auto kind : {Subject::Kind::gpu, Subject::Kind::adapter}) {
        parts.kinds.push_back(assess(*parts.inventory, kind, verdicts));
    }
    parts.sharedVersions = findSharedVersions(
        *parts.drift, *fleets,
        mapped(verdicts.all, [](const verdicts::Verdict& each) { return each.found <= NodeAction::retest; }));
    parts.slowdowns = request.cachedByScope<findSlowdowns>(parts.drift, fleets);
    return parts;
}

bool hasParts(const Request& request) {
    return describesNodes(*request.snapshot) || !request.snapshot->records().fabric.empty();
}

findings::ObservedPtr observeVersions(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeDrift>(context, request.cachedByScope<findDrift>(context));
}

std::vector<findings::Finding> concludeOfParts(const verdicts::Verdicts& verdicts) {
    return findingsOf(partsOf(verdicts), verdicts);
}

std::vector<Section> inspectCards(const Request& request, const Inspected& inspected) {
    const auto node = inspected.node();
    return node && hasParts(request) ? describeCardsOf(*partsFor(request), *node) : std::vector<Section>();
}

Chapter::Content workChapter(const Request& request) {
    constexpr std::size_t mostListed = 200;
    const auto items = allWorkOf(*partsFor(request), *fabric::diagnosisFor(request), request.scope);
    if (items.empty()) {
        return {};
    }
    auto table = workTable(items, *request.snapshot);
    auto untitled = table.ranked("The most urgent", sortedIndexes(table.rows, std::less(), std::identity()));
    untitled.title.clear();
    return {{{"Work list for the technician", {untitled.cutTo(mostListed)}}}, {std::move(table)}};
}

Value::Record workData(const Request& request) {
    return {{"work", workTable(allWorkOf(*partsFor(request), *fabric::diagnosisFor(request), request.scope),
                               *request.snapshot)
                         .records()}};
}

Chapter::Content partsChapter(const Request& request) {
    constexpr std::size_t mostListed = 40;
    const auto parts = partsFor(request);
    const auto shown = shownOf(*parts, request.scope);
    if (shown.empty() && parts->drift->all.empty() && parts->slowdowns->empty()) {
        return {};
    }
    return {describe(parts, request.scope, mostListed),
            {cardTable(parts, shown), versionTable(parts, request.scope), changeTable(parts, request.scope)}};
}

Value::Record partsData(const Request& request) {
    const auto parts = partsFor(request);
    // `faultline parts` lists the cards that have had no fault too.
    return {{"parts",
             toValue(parts, filtered(shownOf(*parts, request.scope), &CardAt::assessment), request.scope)}};
}

constexpr std::array partsChapters = {
    Chapter{"work", "Work list for the technician", {}, workChapter, workData},
    Chapter{"parts", "Cards and versions", {}, partsChapter, partsData}};

constexpr std::array partsTables = {
    SqlTable{"parts",
             "action TEXT,kind TEXT,serial TEXT,uuid TEXT,model TEXT,node TEXT,slot TEXT,stays INTEGER,cause "
             "TEXT,reasons TEXT",
             [](const Request& request) {
                 const auto parts = partsFor(request);
                 return cardTable(parts, shownOf(*parts, {}));
             }},
    SqlTable{"attributes",
             "kind TEXT,host TEXT,name TEXT,key TEXT,value TEXT,time_us INTEGER,source TEXT,line INTEGER",
             [](const Request& request) { return attributeTable(request.snapshot); }}};

/// A listing with checks has the Health page's digest.
bool hasOnlyInventories(const Request& request) {
    const auto& records = request.snapshot->records();
    return records.checks.empty() && std::ranges::any_of(records.attributes, [](const Attributes& each) {
               return each.of.kind == Subject::Kind::gpu;
           });
}

Digest digestOfParts(const Request& request) {
    const auto parts = partsFor(request);
    const auto shown = shownOf(*parts, request.scope);
    return {{conclusionOf(*parts, shown), page::hardware}, tallyOf(*parts, shown)};
}

constexpr std::array partsEvidence = {EvidenceKind{
    {"inventory", "Inventory"}, EvidenceKind::Role::tells, 85, hasOnlyInventories, digestOfParts}};

} // namespace

bool describesNodes(const Snapshot& snapshot) {
    return std::ranges::any_of(snapshot.records().attributes,
                               [](const Attributes& each) { return each.of.node != noNode; });
}

PartsPtr partsFor(const Request& request) {
    const auto decided = verdicts::verdictsFor(request);
    auto parts = partsOf(*decided);
    parts.verdicts = decided;
    return std::make_shared<const Parts>(std::move(parts));
}

constinit const Feature feature{.observe = observeVersions,
                                .conclude = concludeOfParts,
                                .inspect = inspectCards,
                                .chapters = partsChapters,
                                .tables = partsTables,
                                .evidence = partsEvidence};

} // namespace faultline::parts
