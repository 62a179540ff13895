#include "core/workbench/sql.h"

#include "core/base/number.h"
#include "core/base/text.h"
#include "core/catalog/signatures.h"
#include "core/features/failures/present/describe.h"
#include "core/features/logs/present/describe.h"
#include "core/logstore/templates/shape.h"
#include "core/store/console.h"

namespace faultline {
namespace {

/// In the order of the files, since reading the text in any other would unpack each chunk many times.
Table eventTable(const std::shared_ptr<const Log>& log) {
    const auto inFileOrder = log->fileOrder();
    const auto of = [log, inFileOrder](std::string key, auto describe) {
        return Column{std::move(key), "", [log, inFileOrder, describe](std::size_t at) -> Value {
                          return describe(*log, inFileOrder(at));
                      }};
    };
    using L = const Log&;
    const auto ofSignature = [](std::string Signature::* field) {
        return [field](L l, LogRow row) {
            return l.kind(row).signature != nullptr ? Value(l.kind(row).signature->*field) : Value();
        };
    };
    return {"",
            log->size(),
            {of("time", [](L l, LogRow row) { return l.time(row); }),
             of("time_us",
                [](L l, LogRow row) { return l.time(row) ? Value(microsOf(l.clockTime(row))) : Value(); }),
             of("node",
                [](L l, LogRow row) {
                    return l.node(row) == noNode ? Value() : Value(l.snapshot->name(l.node(row)));
                }),
             of("severity", [](L l, LogRow row) { return termOf(l.kind(row).severity); }),
             of("program", [](L l, LogRow row) { return toUtf8(templates::programOf(l.shape(row))); }),
             of("template", [](L l, LogRow row) { return logs::numberOf(l.kind(row).phrase); }),
             of("signature", ofSignature(&Signature::id)),
             of("component", ofSignature(&Signature::component)),
             of("continues", [](L l, LogRow row) { return l.kind(row).continues; }),
             of("source", [](L l, LogRow row) { return l.snapshot->source(l.evidence(row).source).path; }),
             of("line", [](L l, LogRow row) { return l.evidence(row).line; }),
             of("text", [](L l, LogRow row) { return l.snapshot->quote(l.evidence(row)).text; })}};
}

Table nodeTable(const Snapshot& snapshot) {
    std::vector<Value::List> rows;
    for (std::size_t node = 0; node < snapshot.nodeCount(); ++node) {
        const auto rack = snapshot.topology().rackOf(idAt<NodeId>(node));
        rows.push_back({snapshot.name(idAt<NodeId>(node)), rack ? Value(snapshot.name(*rack)) : Value()});
    }
    return tableOf("", {{"node", ""}, {"rack", ""}}, std::move(rows));
}

std::vector<store::DerivedTable> derivedTables(Workbench& workbench, const Request& request) {
    return {{"events",
             {"time TEXT COLLATE moment", "time_us INTEGER", "node TEXT", "severity TEXT", "program TEXT",
              "template INTEGER", "signature TEXT", "component TEXT", "continues INTEGER", "source TEXT",
              "line INTEGER", "text TEXT"},
             [&] { return eventTable(workbench.log(request)); }},
            {"templates",
             {"id INTEGER", "text TEXT", "count INTEGER", "severity TEXT", "signature TEXT"},
             [&] { return logs::templateTable(workbench.selectLines({workbench.log(request)}), false); }},
            {"signatures",
             {"signature TEXT", "component TEXT", "severity TEXT", "cause TEXT", "title TEXT",
              "explanation TEXT"},
             [&] { return logs::signatureTable(catalog::availableSignatures(request.settings)); }},
            {"failures",
             {"node TEXT", "start TEXT COLLATE moment", "end TEXT COLLATE moment", "duration_s REAL",
              "class TEXT", "reason TEXT", "cause TEXT", "is_failure INTEGER"},
             [&] { return failures::outageTable(workbench.reliability(request)); }},
            {"nodes", {"node TEXT", "rack TEXT"}, [&] { return nodeTable(*request.snapshot); }},
            {"bookmarks", {"source TEXT", "line INTEGER", "text TEXT", "note TEXT"}, [&] {
                 return bookmarkTable(workbench.bookmarks(request));
             }}};
}

} // namespace

SqlAnswer runSql(Workbench& workbench, const Request& request, std::string_view sql, std::size_t mostRows,
                 const Progress& progress) {
    auto result =
        store::Console(workbench.file(), derivedTables(workbench, request)).run(sql, mostRows, progress);
    std::vector<std::pair<std::string, std::string>> headings;
    headings.reserve(result.columns.size());
    for (const auto& name : result.columns) {
        headings.emplace_back(name, name);
    }
    return {tableOf("Result", headings, std::move(result.rows), asManyDecimalsAsNeeded), result.cut};
}

} // namespace faultline
