// The tables of what is derived from a case's sources. They change freely: a case whose records were made by
// other code is made anew.
#include "core/store/record_tables.h"

#include "core/store/log_packing.h"
#include "core/store/packed_rows.h"
#include "core/store/record_views.h"
#include "core/store/seals.h"
#include "core/store/telemetry_tables.h"

namespace faultline::store {

template <>
constexpr auto storedAs<Metric> =
    table("", column("name", &Metric::name), column("unit", &Metric::unit),
          column("hardware", &Metric::hardware), column("gpus_per_node", &Metric::gpusPerNode),
          column("kind", &Metric::kind, Metric::Kind::outcome),
          column("direction", &Metric::direction, Direction::lowerIsBetter));
template <>
constexpr auto storedAs<Reading> = table("reading", column("host", &Reading::node),
                                         column("gpu_", &Reading::gpu), column("value", &Reading::value),
                                         column("time", &Reading::time), column("line", &Reading::evidence));
template <>
constexpr auto storedAs<Measurements> =
    table("metric", column("", &Measurements::metric), column("", &Measurements::readings));

template <>
constexpr auto storedAs<NcclRun::Device> =
    table("nccl_device", column("host", &NcclRun::Device::node), column("gpu_", &NcclRun::Device::gpu));
template <>
constexpr auto storedAs<NcclRun::Row> =
    table("nccl_row", column("bytes", &NcclRun::Row::bytes),
          column("out_of_place", &NcclRun::Row::outOfPlace), column("in_place", &NcclRun::Row::inPlace),
          column("wrong", &NcclRun::Row::wrong), column("line", &NcclRun::Row::line));
template <>
constexpr auto storedAs<NcclRun::Failure> =
    table("nccl_failure", column("host", &NcclRun::Failure::node),
          column("witness", &NcclRun::Failure::witness), column("line", &NcclRun::Failure::line));
template <>
constexpr auto storedAs<NcclRun> =
    table("nccl_run", column("line", &NcclRun::evidence), column("last_line", &NcclRun::lastLine),
          column("time", &NcclRun::time), column("collective", &NcclRun::collective),
          column("library_version", &NcclRun::libraryVersion), column("ranks", &NcclRun::ranks),
          column("", &NcclRun::devices), column("", &NcclRun::rows), column("", &NcclRun::failures),
          column("finished", &NcclRun::finished), column("out_of_bounds", &NcclRun::outOfBounds));

template <>
constexpr auto storedAs<Expectation> =
    table("expectation", column("metric", &Expectation::metric), column("value", &Expectation::value),
          column("line", &Expectation::evidence));
template <>
constexpr auto storedAs<Placement> =
    table("placement", column("host", &Placement::node), column("level", &Placement::level),
          column("name", &Placement::group), column("line", &Placement::evidence));
template <>
constexpr auto storedAs<Alias> = table("alias", column("name", &Alias::name), column("node", &Alias::node),
                                       column("line", &Alias::evidence));

template <>
constexpr auto storedAs<Job> =
    table("job", column("id", &Job::id), column("raw_id", &Job::rawId), column("name", &Job::name),
          column("user", &Job::user), column("queue", &Job::queue), column("state", &Job::state),
          column("submit_time", &Job::submit), column("start_time", &Job::start),
          column("end_time", &Job::end), column("hosts", &Job::nodes), column("cpus", &Job::cpus),
          column("gpus", &Job::gpus), column("exit_code", &Job::exitCode), column("signal", &Job::signal),
          column("inferred", &Job::inferred), column("line", &Job::evidence));
template <>
constexpr auto storedAs<Downtime> =
    table("downtime", column("host", &Downtime::node), column("start_time", &Downtime::start),
          column("end_time", &Downtime::end), column("kind", &Downtime::kind, Downtime::Kind::maintenance),
          column("origin", &Downtime::origin, Downtime::Origin::table), column("cause", &Downtime::cause),
          column("category", &Downtime::category), column("line", &Downtime::evidence),
          column("is_return", &Downtime::isReturn));

template <>
constexpr auto storedAs<KubernetesNode> =
    table("kubernetes_node", column("host", &KubernetesNode::node), column("name", &KubernetesNode::name),
          column("line", &KubernetesNode::evidence));
template <>
constexpr auto storedAs<Pod> =
    table("pod", column("host", &Pod::node), column("namespace", &Pod::space), column("name", &Pod::name),
          column("hostname", &Pod::hostname), column("address", &Pod::address), column("owner", &Pod::owner),
          column("serves_node", &Pod::servesNode), column("created", &Pod::created),
          column("line", &Pod::evidence));

template <>
constexpr auto storedAs<OutputFile> =
    table("output_file", column("job", &OutputFile::jobId),
          column("tasks_hold_ranks", &OutputFile::tasksHoldRanks),
          column("doubles_ranks", &OutputFile::doublesRanks), column("ranks", &OutputFile::ranks),
          column("line", &OutputFile::evidence));
template <>
constexpr auto storedAs<RankPlace> =
    table("rank_place", column("host", &RankPlace::node),
          column("kind", &RankPlace::of, RankPlace::Of::ranks), column("lowest", &RankPlace::first),
          column("highest", &RankPlace::last), column("out_of", &RankPlace::outOf),
          column("line", &RankPlace::evidence));
template <>
constexpr auto storedAs<RankDump::Group> =
    table("dump_group", column("name", &RankDump::Group::name),
          column("description", &RankDump::Group::description), column("members", &RankDump::Group::members),
          column("enqueued", &RankDump::Group::enqueued), column("completed", &RankDump::Group::completed));
template <>
constexpr auto storedAs<RankDump::Operation> =
    table("dump_operation", column("group_name", &RankDump::Operation::group),
          column("sequence", &RankDump::Operation::sequence), column("name", &RankDump::Operation::name),
          column("tensors", &RankDump::Operation::tensors),
          column("point_to_point", &RankDump::Operation::isPointToPoint),
          column("pending", &RankDump::Operation::isPending), column("time", &RankDump::Operation::time),
          column("line", &RankDump::Operation::line));
template <>
constexpr auto storedAs<RankDump> =
    table("rank_dump", column("rank", &RankDump::rank),
          column("tells_completion", &RankDump::tellsCompletion), column("", &RankDump::groups),
          column("", &RankDump::operations), column("line", &RankDump::evidence));
template <>
constexpr auto storedAs<RasFinding> =
    table("ras_finding", column("state", &RasFinding::state, RasFinding::State::none),
          column("rank", &RasFinding::rank), column("address", &RasFinding::address),
          column("pid", &RasFinding::pid), column("line", &RasFinding::evidence));

template <>
constexpr auto storedAs<Part> =
    table("", column("kind", &Part::kind, Part::Kind::sensor), column("name", &Part::name));
template <>
constexpr auto storedAs<CheckResult> =
    table("check_result", column("host", &CheckResult::node, noNode), column("time", &CheckResult::time),
          column("tool", &CheckResult::tool), column("name", &CheckResult::check),
          column("illness", &CheckResult::illness),
          column("outcome", &CheckResult::outcome, CheckResult::Outcome::failed),
          column("fault", &CheckResult::fault), column("part_", &CheckResult::part),
          column("serial", &CheckResult::serial), column("model", &CheckResult::model),
          column("detail", &CheckResult::detail), column("value", &CheckResult::value),
          column("action", &CheckResult::action), column("job", &CheckResult::job),
          column("line", &CheckResult::evidence), column("may_linger", &CheckResult::mayLinger));

template <>
constexpr auto storedAs<Subject> = table("", column("", &Subject::kind, Subject::Kind::router),
                                         column("", &Subject::node), column("", &Subject::name));
template <>
constexpr auto storedAs<Attributes> =
    table("packed_attributes", column("", &Attributes::of), column("", &Attributes::values),
          column("", &Attributes::seen), column("", &Attributes::evidence));

using Listing = FabricListing;
template <>
constexpr auto storedAs<LinkRate> =
    table("", column("", &LinkRate::lanes), column("", &LinkRate::speed, LinkSpeed::xdr));
template <>
constexpr auto storedAs<Listing::Device> =
    table("", column("", &Listing::Device::subject), column("", &Listing::Device::description),
          column("", &Listing::Device::guid), column("", &Listing::Device::portGuid),
          column("", &Listing::Device::lid), column("", &Listing::Device::line));
template <>
constexpr auto storedAs<Listing::Port> =
    table("", column("", &Listing::Port::device), column("", &Listing::Port::number));
template <>
constexpr auto storedAs<Listing::Link> =
    table("", column("", &Listing::Link::port), column("", &Listing::Link::peer),
          column("", &Listing::Link::state, Listing::Link::State::down), column("", &Listing::Link::rate),
          column("", &Listing::Link::best), column("", &Listing::Link::line));
template <>
constexpr auto storedAs<Listing::Count> =
    table("", column("", &Listing::Count::port),
          column("", &Listing::Count::counter, PortCounter::bitErrorRate), column("", &Listing::Count::value),
          column("", &Listing::Count::time), column("", &Listing::Count::line));
template <>
constexpr auto storedAs<Listing::Note> =
    table("", column("", &Listing::Note::port),
          column("", &Listing::Note::kind, Listing::Note::Kind::complaint), column("", &Listing::Note::text),
          column("", &Listing::Note::line));
template <>
constexpr auto storedAs<Listing> =
    table("packed_fabric", column("", &Listing::tool, Listing::Tool::perfquery), column("", &Listing::time),
          column("", &Listing::isWhole), column("", &Listing::devicesAsked), column("", &Listing::portsAsked),
          column("", &Listing::counters), column("", &Listing::devices), column("", &Listing::links),
          column("", &Listing::counted), column("", &Listing::counts), column("", &Listing::notes),
          column("", &Listing::evidence));

namespace {

template <typename Record>
concept Packed = std::same_as<Record, Attributes> || std::same_as<Record, FabricListing>;

// A log's lines are not rows: log_chunk holds their columns, beside the text_chunk of the same lines.
constexpr std::string_view logSchema = R"sql(
CREATE TABLE log (
    source_id INTEGER PRIMARY KEY REFERENCES source ON DELETE CASCADE,
    year INTEGER, earliest INTEGER, latest INTEGER, hosts BLOB NOT NULL, shapes BLOB NOT NULL, blocks BLOB);
CREATE TABLE log_chunk (
    source_id INTEGER NOT NULL REFERENCES source ON DELETE CASCADE, first_line INTEGER NOT NULL,
    lines INTEGER NOT NULL, zstd BLOB NOT NULL, UNIQUE (source_id, first_line));
)sql";

/// Each published log's hosts and dates. Its lines stay in the case until they are asked for.
void readLogFiles(Database& database, RecordBuilder& out) {
    for (auto row = publishedRows(database, "log"); row.step();) {
        LogFile log{row.get<SourceId>(0), {}, row.get<int>(1), row.maybe<Time>(2), row.maybe<Time>(3)};
        const auto hosts = unpackNames(row.view(4));
        if (!hosts) {
            database.refuseDamaged("the stored hosts of a log are damaged");
        }
        for (const auto& host : *hosts) {
            const auto process = processOfPlaceholder(host);
            if (process) {
                log.processes.emplace_back(log.hosts.size(), *process);
            }
            log.hosts.push_back(host.empty() || process ? noNode : out.node(host));
        }
        out.records.logs.push_back(std::move(log));
    }
}

} // namespace

Layout layoutOf(Database& database) {
    Layout layout;
    for (auto row = database.query("SELECT name, sql FROM sqlite_schema WHERE type IN ('table', 'view')");
         row.step();) {
        // A damaged case may have two of one name.
        layout[row.text(0)] += row.view(1);
    }
    return layout;
}

const RecordSchema& recordSchema() {
    static const auto schema = [] {
        RecordSchema all{std::string(logSchema).append(telemetrySchema)};
        const Records none;
        forEachPlainList(none, [&]<typename Record>(const std::vector<Record>& list) {
            if constexpr (Packed<Record>) {
                all.script += declarePackedTable<Record>();
            } else {
                all.script += declareTable(list);
            }
        });
        Database model(":memory:", "the schema", true);
        model.execute(all.script.append(recordViews));
        for (auto row = model.query(
                 R"(SELECT name, "from", "table" FROM sqlite_schema, pragma_foreign_key_list(name))");
             row.step();) {
            all.tables.push_back({row.text(0), row.text(1), row.text(2)});
        }
        for (auto row = model.query("SELECT name FROM sqlite_schema WHERE type = 'view'"); row.step();) {
            all.views.push_back(row.text(0));
        }
        all.layout = layoutOf(model);
        return all;
    }();
    return schema;
}

void writeRecords(Database& database, SourceId source, const Records& records) {
    forEachPlainList(records, [&]<typename Record>(const std::vector<Record>& list) {
        if constexpr (Packed<Record>) {
            writePackedRows(database, source, list, records);
        } else {
            writeRows(database, indexOf(source), list, records);
        }
    });
    writeTelemetry(database, source, records);
}

Records readRecords(Database& database, Digest* digest) {
    RecordBuilder out;
    out.records.jobs.reserve(static_cast<std::size_t>(database.integer("SELECT count(*) FROM job")));
    const Digesting digesting(database, digest);
    forEachPlainList(out.records, [&]<typename Record>(std::vector<Record>& list) {
        if constexpr (Packed<Record>) {
            readPackedRows(database, publishedRows(database, storedAs<Record>.name), list, out);
        } else {
            readRows(database, publishedRows(database, storedAs<Record>.name), std::nullopt, list, out);
        }
    });
    readLogFiles(database, out);
    readTelemetry(database, out);
    return std::move(out.records);
}

Query publishedRows(Database& database, std::string_view table) {
    return database.query(
        fmt::format("SELECT * FROM {} WHERE source_id IN ({}) ORDER BY 1, 2", table, publishedSources));
}

} // namespace faultline::store
