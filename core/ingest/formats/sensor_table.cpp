// Readings over time: a row a reading, a column a metric, or a column for each node and metric.
//
// Dated repeats of a benchmark have the same shape, and belong to the table of measurements. The names of the
// metrics and the pace of the rows tell the two apart.
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/sensors/dcgm_health.h"
#include "core/ingest/sensors/sensor_origin.h"
#include "core/ingest/sensors/sensor_rows.h"
#include "core/ingest/tables/column_roles.h"
#include "core/ingest/tables/node_table.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>

namespace faultline::ingest {
namespace sensor_table {
namespace {

using Rows = std::deque<TableReader::Row>;

enum class Pace : std::uint8_t {
    /// Too few times to tell.
    unknown,
    /// One reading, with a date and no time of day.
    dated,
    /// Half a day or more between a sensor's readings.
    daily,
    /// From four to a dozen readings, mostly within the hour.
    brief,
    /// A dozen readings or more, closer than that.
    sampled
};

Pace paceOf(const SensorColumns& columns, const Rows& rows) {
    constexpr std::size_t leastReadings = 12;
    const auto keys = columns.keyColumns();
    std::map<std::vector<std::string_view>, std::set<std::string>> stamps;
    for (const auto& row : rows) {
        const auto key = mapped<std::string_view>(keys, [&](std::size_t column) { return row.cell(column); });
        stamps[key].insert(columns.time.of(row));
    }
    const auto most =
        std::ranges::max_element(stamps, {}, [](const auto& entry) { return entry.second.size(); });
    if (most == stamps.end()) {
        return Pace::unknown;
    }
    std::set<Time> times;
    for (const auto& text : most->second) {
        if (const auto time = parseTime(text, {{}, DateOrder::monthFirst, 2000}); time || readsAsTime(text)) {
            times.insert(time ? *time : parseTime(text, {{}, DateOrder::dayFirst, 2000}).value());
        }
    }
    if (times.size() == 1 && !contains(*most->second.begin(), ":") &&
        *times.begin() == std::chrono::floor<std::chrono::days>(*times.begin()) &&
        !allDigits(*most->second.begin())) {
        return Pace::dated;
    }
    std::size_t close = 0;
    std::size_t quick = 0;
    for (auto at = times.begin(); at != times.end() && std::next(at) != times.end(); ++at) {
        close += *std::next(at) - *at < std::chrono::hours(12) ? 1 : 0;
        quick += *std::next(at) - *at <= std::chrono::hours(1) ? 1 : 0;
    }
    if (times.size() > 1 && close * 2 < times.size()) {
        return Pace::daily;
    }
    return most->second.size() >= leastReadings ? Pace::sampled : (quick >= 3 ? Pace::brief : Pace::unknown);
}

struct Names {
    bool ofSensors = false;
    bool ofBenchmarks = false;
};

Names namesIn(const SensorColumns& columns, const Rows& rows) {
    static const RE2 benchmark(
        R"((?i)flop|gemm|busbw|algbw|bandwidth|(?:^|[^a-z])(?:bw|lat|perf|time)(?:$|[^a-z])|latency|)"
        R"(throughput|score|duration|elapsed|iops|per_s|thermal)");
    std::set<std::pair<std::string, std::string>> metrics;
    for (const auto& reading : columns.readings) {
        metrics.emplace(reading.metric, reading.unit);
    }
    for (const auto& row : rows) {
        metrics.emplace(columns.metric.of(row), columns.unit.of(row));
    }
    Names names;
    for (const auto& [metric, unit] : metrics) {
        const bool ofSensor =
            sensorKindOf(metric, unit.empty() ? unitInName(metric) : unit) != SensorKind::other;
        names.ofSensors = names.ofSensors || ofSensor;
        names.ofBenchmarks = names.ofBenchmarks || (!ofSensor && RE2::PartialMatch(metric, benchmark));
    }
    return names;
}

/// Calls `judge` with a reader of the table at the start of a file. False if the reader refuses it.
template <typename Judge>
bool judgeSample(const Sample& sample, Judge judge) {
    const auto end = sample.text().rfind('\n');
    PieceStream text{std::string(sample.text().substr(0, end == std::string_view::npos ? end : end + 1))};
    LineReader lines(text);
    Source scratch{.options = sample.options()};
    Parse parse(scratch, sample, lines);
    try {
        return judge(TableReader(parse));
    } catch (const Parse::Refused&) {
        return false;
    }
}

bool holdsSensors(const TableReader& table, const Sample& sample) {
    constexpr std::size_t shortFile = 200'000;
    const auto columns = findSensorColumns(table.columns(), table.sample(), sample.options());
    if (!columns.readings.empty() && holdsDcgmHealth(table.columns(), table.sample())) {
        return true;
    }
    if (!columns.time || columns.readings.empty()) {
        return false;
    }
    const auto names = namesIn(columns, table.sample());
    const auto pace = paceOf(columns, table.sample());
    if (!names.ofSensors) {
        return !names.ofBenchmarks && (pace == Pace::sampled || pace == Pace::brief || columns.isWide()) &&
               !failureTableFormat.detect(sample);
    }
    // Benchmark runs may note the temperature too, beside text columns that say what was run.
    if (names.ofBenchmarks && columns.unused.size() >= 2) {
        return false;
    }
    if (pace == Pace::sampled || !columns.node) {
        return columns.unused.size() < 2 || !failureTableFormat.detect(sample);
    }
    // A short table of daily readings is read both as sensors and as measurements.
    return !names.ofBenchmarks && !failureTableFormat.detect(sample) && pace != Pace::dated &&
           (pace != Pace::daily || sample.text().size() < shortFile);
}

bool detect(const Sample& sample) {
    return sample.table() && !sample.options().lowerIsBetter && sample.options().better.empty() &&
           judgeSample(sample, [&](const TableReader& table) { return holdsSensors(table, sample); });
}

bool hasDcgmBlank(const TableReader::Row& row) {
    return std::ranges::any_of(row.cells,
                               [](const auto& cell) { return isDcgmBlank(parseNumber(cell).value_or(0)); });
}

/// With only a few readings of each node, the table is also read as measurements, to compare the nodes.
bool isAlsoMeasurements(Parse& file, const TableReader& table, const SensorColumns& columns) {
    const auto& options = file.options();
    return options.format.empty() && (columns.node || !options.host.empty()) && table.isSampledWhole() &&
           std::ranges::none_of(table.sample(), hasDcgmBlank) &&
           paceOf(columns, table.sample()) != Pace::sampled &&
           (isMapped(table.columns(), options.map) || guessColumns(table).doubt.empty());
}

/// "s1,s2,s3" are nodes in power.csv, and metrics in data.csv.
void doubtColumnsOfNodes(Parse& file, SensorColumns& columns) {
    static const RE2 host(R"((?i)n\d+|.*(?:node|host|nid|cn|gpu|compute|server|rack).*|.*\d[-.].*)");
    if (!columns.isWide() || columns.metric ||
        sensorKindOf(metricInPath(file.source())) != SensorKind::other ||
        std::ranges::any_of(columns.readings, [](const auto& reading) {
            return !reading.metric.empty() || RE2::FullMatch(reading.component, host);
        })) {
        return;
    }
    for (auto& reading : columns.readings) {
        reading.metric = std::exchange(reading.component, {});
    }
    file.warn(0, "its columns were taken for metrics. If they are nodes, name the file for what it measures, "
                 "as in power.csv");
}

void readTable(Parse& file, TableReader& table, SensorSink& sink) {
    auto columns = findSensorColumns(table.columns(), table.sample(), file.options());
    doubtColumnsOfNodes(file, columns);
    const bool holdsHealth = holdsDcgmHealth(table.columns(), table.sample());
    if ((!columns.time && !holdsHealth) || columns.readings.empty()) {
        file.askUser(table.layout().headerLine,
                     "no column holds {}. Assign the columns, as in --map time=COLUMN --map component=COLUMN "
                     "--map value=COLUMN, and give --origin for times that are offsets. They are: {}",
                     columns.time ? "readings" : "times", shortened(join(table.columns(), ", "), 400));
    }
    const ColumnRoles roles{.time = columns.time,
                            .values = mapped(columns.readings, &SensorColumns::Reading::column)};
    SensorRows rows(file, sink, columns,
                    {decimalMarkFor(file, table, roles), timeContextFor(file, table, roles),
                     table.layout().jsonLines ? 0 : table.columns().size()});
    if (!holdsHealth && isAlsoMeasurements(file, table, columns)) {
        const auto before = file.source();
        std::ranges::for_each(table.sample(), [&](const auto& row) { rows.add(row); });
        // Discards the warnings so far, since the second pass repeats them.
        file.source() = before;
        readNodeTable(file, table, assignColumns(file, table, true));
        return;
    }
    if (!columns.unused.empty()) {
        file.warn(0, "columns that were not read: " + shortened(join(columns.unused, ", "), 200));
    }
    table.forEachRow([&](const TableReader::Row& row) { rows.add(row); });
}

void parse(Parse& file) {
    TableReader table(file);
    SensorSink sink(file);
    do {
        if (!table.sample().empty()) {
            readTable(file, table, sink);
        }
    } while (table.nextTable());
    sink.finish();
}

} // namespace
} // namespace sensor_table

const Format sensorTableFormat{"sensors", "a table of sensors' readings", sensor_table::detect,
                               sensor_table::parse};

} // namespace faultline::ingest
