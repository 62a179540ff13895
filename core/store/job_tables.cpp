#include "core/store/job_tables.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

namespace faultline::store {
namespace {

/// In one statement, whose own cost is several times that of a row.
void insertJobs(Database& database, SourceId source, const Records& records, std::size_t first,
                std::size_t count) {
    const std::vector<std::string> rows(count, "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    auto insert = database.query(fmt::format("INSERT OR FAIL INTO job VALUES {}", fmt::join(rows, ", ")));
    int parameter = 0;
    const auto bindRow = [&](const auto&... values) { (insert.bind(++parameter, values), ...); };
    std::string hosts;
    for (auto position = first; position < first + count; ++position) {
        const auto& job = records.jobs[position];
        hosts.clear();
        for (const auto node : job.nodes) {
            hosts.append(hosts.empty() ? "" : ",").append(records.hosts[indexOf(node)]);
        }
        bindRow(source, position, job.evidence.line, job.id, job.rawId, job.name, job.user, job.queue,
                job.state, job.submit, job.start, job.end, hosts, job.cpus, job.exitCode, job.signal,
                job.inferred);
    }
    insert.step();
}

} // namespace

void writeJobsAndDowntimes(Database& database, SourceId source, const Records& records) {
    constexpr std::size_t jobsAtOnce = 32;
    std::size_t position = 0;
    while (position < records.jobs.size()) {
        const auto count = records.jobs.size() - position < jobsAtOnce ? 1 : jobsAtOnce;
        insertJobs(database, source, records, position, count);
        position += count;
    }
    for (const auto& out : records.downtimes) {
        database.run("INSERT INTO downtime VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", source, position++,
                     out.evidence.line, records.hosts[indexOf(out.node)], out.start, out.end, out.kind,
                     out.origin, out.cause, out.category, out.isReturn);
    }
}

void readJobsAndDowntimes(Database& database, RecordBuilder& out) {
    for (auto row = database.query("SELECT * FROM job WHERE source_id IN (SELECT id FROM published_source) "
                                   "ORDER BY source_id, position");
         row.step();) {
        Job job{.id = row.text(3),
                .rawId = row.text(4),
                .name = row.text(5),
                .user = row.text(6),
                .queue = row.text(7),
                .state = row.text(8),
                .submit = row.maybe<Time>(9),
                .start = row.maybe<Time>(10),
                .end = row.maybe<Time>(11),
                .cpus = row.maybe<std::int64_t>(13),
                .exitCode = row.maybe<int>(14),
                .signal = row.maybe<int>(15),
                .inferred = row.get<bool>(16),
                .evidence = {row.get<SourceId>(0), row.get<LineNumber>(2)}};
        const auto hosts = row.view(12);
        job.nodes.reserve(static_cast<std::size_t>(std::ranges::count(hosts, ',')) + (hosts.empty() ? 0 : 1));
        for (const auto host : std::views::split(hosts, ',')) {
            if (!host.empty()) {
                job.nodes.push_back(out.node({host.begin(), host.end()}));
            }
        }
        out.records.jobs.push_back(std::move(job));
    }
    for (auto row =
             database.query("SELECT * FROM downtime WHERE source_id IN (SELECT id FROM published_source) "
                            "ORDER BY source_id, position");
         row.step();) {
        out.records.downtimes.push_back(
            {.node = out.node(row.view(3)),
             .start = row.get<Time>(4),
             .end = row.maybe<Time>(5),
             .kind = std::min(row.get<Downtime::Kind>(6), Downtime::Kind::maintenance),
             .origin = std::min(row.get<Downtime::Origin>(7), Downtime::Origin::table),
             .cause = row.text(8),
             .category = row.text(9),
             .evidence = {row.get<SourceId>(0), row.get<LineNumber>(2)},
             .isReturn = row.get<bool>(10)});
    }
}

} // namespace faultline::store
