#include "core/features/logs/feature.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/catalog/signatures.h"
#include "core/features/extent.h"
#include "core/features/logs/digest.h"
#include "core/features/logs/events.h"
#include "core/features/logs/observe.h"
#include "core/features/logs/present/describe.h"

#include <algorithm>

namespace faultline::logs {
namespace {

std::vector<Bookmark> placeBookmarks(const DocumentPtr& stored,
                                     const std::shared_ptr<const Snapshot>& snapshot) {
    return bookmarksIn(*stored, *snapshot);
}

Observed observeLines(const findings::ContextPtr& context) {
    Observed out;
    observeKnownLines(*context, out);
    observeFloods(*context, out);
    return out;
}

findings::ObservedPtr observe(const Request& request, const findings::ContextPtr& context) {
    return request.cachedByScope<observeLines>(context);
}

std::vector<Section> inspectKnown(const Request& request, NodeId node) {
    return inspect(*knownFor(request), node);
}

std::vector<Coverage> coverage(const Request& request) {
    const auto log = logFor(request);
    Extent extent(*request.snapshot);
    // A job's output would show no Xid and no crash.
    std::vector<bool> hasOwnLog(request.snapshot->nodeCount());
    for (const auto& file : request.snapshot->records().logs) {
        for (const auto node : file.hosts) {
            if (node != noNode && !file.isJobOutput) {
                hasOwnLog[indexOf(node)] = true;
            }
        }
    }
    for (const auto node :
         filtered(log->nodesInOrder, [&](NodeId each) { return hasOwnLog[indexOf(each)]; })) {
        extent.add(node);
    }
    if (const auto period = log->period(); !log->empty() && request.snapshot->records().hasSystemLogs()) {
        extent.add(noNode, log->time(0));
        extent.add(noNode, period ? std::optional(period->end) : std::nullopt);
    }
    return {{{"logs", "Logs"},
             extent.text(),
             "Xids, crashes and their causes",
             "tar czf logs.tar.gz /var/log/messages* /var/log/syslog* /var/log/slurm"}};
}

Chapter::Content logsChapter(const Request& request) {
    Chapter::Content chapter{.sections = describe(selectionFor(request), knownFor(request))};
    append(chapter.sections, faultline::describe(*bookmarksFor(request)));
    chapter.terms = {{"Xid", "The number of an error that NVIDIA's driver logs."},
                     {"Template", "Log lines that are alike but for the parts shown as <*>."}};
    return chapter;
}

Value::Record logsData(const Request& request) {
    const auto lines = selectionFor(request);
    return {{"logs", Value::Record{{"count", lines->rows.size()},
                                   {"filter", request.lines.describe()},
                                   {"signatures", knownTable(knownFor(request)).records()},
                                   {"templates", templateTable(lines, false).records()}}},
            {"bookmarks", bookmarkTable(*bookmarksFor(request)).records()}};
}

constexpr std::array chapters = {Chapter{"logs", "Logs and bookmarks", page::logs, logsChapter, logsData}};

constexpr std::array tables = {
    SqlTable{.name = "events", .columns = eventColumns, .scanned = eventTable},
    SqlTable{"templates", "id INTEGER,text TEXT,count INTEGER,severity TEXT,signature TEXT",
             [](const Request& request) {
                 return templateTable(selectionFor(request, {logFor(request)}), false);
             }},
    SqlTable{"signatures",
             "signature TEXT,component TEXT,severity TEXT,cause TEXT,title TEXT,explanation TEXT",
             [](const Request& request) {
                 return signatureTable(catalog::availableSignatures(request.settings));
             }},
    SqlTable{"bookmarks", "source TEXT,line INTEGER,text TEXT,note TEXT",
             [](const Request& request) { return bookmarkTable(*bookmarksFor(request)); }}};

} // namespace

std::shared_ptr<const Known> knownFor(const Request& request) {
    return request.cached<findKnown>(logFor(request), request.scope);
}

std::shared_ptr<const std::vector<Bookmark>> bookmarksFor(const Request& request) {
    return request.cached<placeBookmarks>(request.document(bookmarksDocument), request.snapshot);
}

std::shared_ptr<const Hits> hitsFor(const Request& request, const std::shared_ptr<const Log>& log,
                                    const TextQuery& query, const HitsSoFar& soFar) {
    // An empty query is cached too, which frees the hits of the last search.
    const auto hits = request.cache->get<&LogSearch::hits>({}, std::pair(log, query), [&] {
        return query.text.empty() ? Hits() : LogSearch(*log, query, *request.progress).hits(soFar);
    });
    return query.text.empty() ? nullptr : hits;
}

SelectionPtr selectionFor(const Request& request, const Query& query) {
    const auto own = backdropQuery(query);
    auto unscoped = own;
    unscoped.scope = {};
    const auto everyNode = request.cachedIn<backdropOf>("every node", unscoped);
    auto backdrop = own == unscoped ? everyNode : (own == query ? nullptr : request.cached<backdropOf>(own));
    return std::make_shared<const Selection>(select(query, std::move(backdrop), *everyNode));
}

SelectionPtr selectionFor(const Request& request) {
    const auto log = logFor(request);
    return selectionFor(request,
                        {log, request.scope, request.lines, hitsFor(request, log, request.lines.query)});
}

constinit const Feature feature{.observe = observe,
                                .inspectLines = inspectKnown,
                                .coverage = coverage,
                                .chapters = chapters,
                                .tables = tables,
                                .evidence = evidenceKinds};

} // namespace faultline::logs
