#include "core/store/check_tables.h"

namespace faultline::store {

namespace {

Part partLabelled(Part::Kind kind, std::string_view label) {
    return kind == Part::Kind::gpu ? Part::gpu(label.substr(label.find(' ') + 1)) : Part::port(label);
}

} // namespace

void writeChecks(Database& database, SourceId source, const Records& records) {
    std::size_t position = 0;
    for (const auto& result : records.checks) {
        const auto host = result.node == noNode ? std::string() : records.hosts[indexOf(result.node)];
        database.run("INSERT INTO check_result VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     source, position++, result.evidence.line, host, result.time, result.tool, result.check,
                     result.illness, result.outcome, result.part.label(), result.serial, result.detail,
                     result.value, result.action, result.job, result.part.kind, result.fault, result.model);
    }
}

void readChecks(Database& database, RecordBuilder& out) {
    for (auto row =
             database.query("SELECT * FROM check_result WHERE source_id IN (SELECT id FROM published_source) "
                            "ORDER BY source_id, position");
         row.step();) {
        out.records.checks.push_back(
            {.node = row.view(3).empty() ? noNode : out.node(row.view(3)),
             .time = row.maybe<Time>(4),
             .tool = row.text(5),
             .check = row.text(6),
             .illness = row.text(7),
             .outcome = std::min(row.get<CheckResult::Outcome>(8), CheckResult::Outcome::failed),
             .fault = row.text(16),
             .part = partLabelled(row.get<Part::Kind>(15), row.view(9)),
             .serial = row.text(10),
             .model = row.text(17),
             .detail = row.text(11),
             .value = row.maybe<double>(12),
             .action = row.text(13),
             .job = row.text(14),
             .evidence = {row.get<SourceId>(0), row.get<LineNumber>(2)}});
    }
}

} // namespace faultline::store
