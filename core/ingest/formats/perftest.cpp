// ib_write_bw, ib_read_lat and the rest of perftest: a title, settings, and a row for each message size.
// In a loopback test the server and the client print the same things into one file, in any order.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/benchmarks/benchmark_results.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace perftest {
namespace {

const RE2& title() {
    static const RE2 pattern(
        R"(\b(Send|RDMA_Write|RDMA_Read|Atomic)(_imm)? (?:(CMP_AND_SWAP|FETCH_AND_ADD) )?)"
        R"((Bidirectional )?(?:Post List )?(BW|Latency) (Multicast )?Test\b)");
    return pattern;
}

/// Which column of a row holds the result.
struct Columns {
    std::size_t count = 0;
    std::size_t figure = 0;
    std::string unit;

    bool isLatency() const { return unit == "us"; }
};

std::optional<Columns> columnsOf(std::string_view header) {
    static const RE2 heading(R"((#\w+|[^\s\[][^\[]*\[([^\]]*)\]|tps average)\s*)");
    Columns columns;
    std::string name;
    std::string unit;
    for (re2::StringPiece rest(header); RE2::Consume(&rest, heading, &name, &unit); ++columns.count) {
        if (name.starts_with("BW average")) {
            // Before August 2024 it printed "MB" for the same 2^20 bytes.
            columns = {columns.count, columns.count, unit.starts_with("Gb") ? "Gb/s" : "MiB/s"};
        } else if (name.starts_with("t_typical") || (name.starts_with("t_avg") && columns.unit.empty())) {
            columns = {columns.count, columns.count, "us"};
        }
    }
    return columns.unit.empty() ? std::nullopt : std::optional(columns);
}

/// One test between a server and a client.
struct Run {
    std::string program = "ib";
    /// The settings that distinguish it from other runs of the same program.
    std::set<std::string> settings;
    std::set<std::string> devices;
    std::optional<Columns> columns;
    /// By message size, then by result: the line.
    std::map<std::uint64_t, std::map<double, LineNumber>> rows;
    /// The server and the client have exchanged addresses, which comes after both have printed a title.
    bool connected = false;
    bool closed = false;
    bool wrong = false;
    std::string error;
    LineNumber lastLine = 0;

    /// With -a the sizes go from 2 bytes to 8 MiB.
    bool isCutSweep() const {
        constexpr std::uint64_t lastSize = 8U << 20U;
        return !closed && rows.begin()->first == 2 && rows.rbegin()->first < lastSize &&
               (rows.size() > 1 || (columns && !columns->isLatency()));
    }

    std::string testOf(const Columns& table, std::uint64_t bytes, std::string_view device) const {
        auto name = fmt::format("{}_{}/{}", program, table.isLatency() ? "lat" : "bw", formatBytes(bytes));
        std::erase(name, ' ');
        for (const auto& setting : settings) {
            name += "-" + setting;
        }
        return device.empty() ? name : fmt::format("{}/{}", name, device);
    }
};

class Perftest {
public:
    explicit Perftest(const Transcript& transcript) : results_(transcript, "perftest", "infiniband") {}

    void read(std::string_view text, LineNumber line) {
        if (text.ends_with(" Test")) {
            readTitle(text, line);
        } else if (text.starts_with("#bytes")) {
            readHeader(text, line);
        } else if (text.starts_with("Picking device No.") || text.starts_with("Using ROCm Device")) {
            usesGpuMemory_ = true;
        } else if (isError(text)) {
            readError(text, line);
        } else if (run_.lastLine > 0 && !text.empty()) {
            readInRun(text, line);
        }
    }

    void finish() {
        finishRun();
        results_.finish();
    }

private:
    static bool isError(std::string_view text) {
        static const RE2 error(
            R"(Failed status[ -].*syndrom.*|Port number \d+ state is \w+|IB device \S+ not found)");
        return (text.starts_with("Failed status") || text.starts_with("Port number") ||
                text.starts_with("IB device")) &&
               RE2::FullMatch(text, error);
    }

    void readTitle(std::string_view text, LineNumber line) {
        std::array<std::string, 6> said;
        auto& [verb, immediate, atomic, bidirectional, kind, multicast] = said;
        if (!RE2::PartialMatch(text, title(), &verb, &immediate, &atomic, &bidirectional, &kind,
                               &multicast)) {
            return;
        }
        if (run_.connected || run_.columns || !run_.error.empty()) {
            finishRun();
        }
        run_.program = "ib_" + lower(verb.substr(verb.find('_') + 1));
        for (const auto& word :
             {immediate.empty() ? "" : std::string("imm"), atomic, bidirectional, multicast}) {
            if (!word.empty()) {
                run_.settings.insert(lower(trim(word)));
            }
        }
        run_.lastLine = line;
    }

    void readHeader(std::string_view text, LineNumber line) {
        if (auto columns = columnsOf(text)) {
            if (run_.closed) {
                finishRun();
            }
            if (std::exchange(usesGpuMemory_, false)) {
                run_.settings.insert("gpu");
            }
            run_.columns = std::move(columns);
            run_.lastLine = line;
        }
    }

    void readError(std::string_view text, LineNumber line) {
        // Only a failed transfer belongs to a run in progress. The other errors come before a title.
        if (!text.starts_with("Failed status")) {
            finishRun();
        }
        run_.error = text;
        run_.lastLine = line;
    }

    void readInRun(std::string_view text, LineNumber line) {
        static const RE2 device(R"(^Dual-port +: (\w+)\s+Device +: (\S+))");
        static const RE2 setting(R"(^(Number of qps|Connection type|Post List) +: (\w+))");
        std::string key;
        std::string value;
        if (run_.columns && isDigit(text[0])) {
            readRow(*run_.columns, words(text), line);
        } else if (text.starts_with("-----")) {
            run_.closed = !run_.rows.empty();
        } else if (text.starts_with("remote address:")) {
            run_.connected = true;
        } else if (text.starts_with("VALIDATION: FAILED")) {
            run_.wrong = true;
            results_.addWrongResults(line, text,
                                     Part::port(run_.devices.empty() ? "" : *run_.devices.begin()));
        } else if (run_.columns) {
            return;
        } else if (RE2::PartialMatch(text, device, &key, &value)) {
            run_.devices.insert(value);
            if (key == "ON") {
                run_.settings.insert("dualport");
            }
        } else if (RE2::PartialMatch(text, setting, &key, &value) && value != "1" && value != "RC") {
            static const std::map<std::string, std::string> units = {
                {"Number of qps", "qps"}, {"Connection type", ""}, {"Post List", "posts"}};
            run_.settings.insert(value + units.at(key));
        }
    }

    void readRow(const Columns& columns, std::span<const std::string_view> cells, LineNumber line) {
        // A number is surely complete only if another follows, but old latency tables end with the result.
        const auto needed = std::min(columns.count, columns.figure + 2);
        if (cells.size() < needed || cells.size() > columns.count || !allDigits(cells[1])) {
            return;
        }
        const auto bytes = parseInteger(cells[0]);
        const auto figure = parseNumber(cells[columns.figure]);
        if (bytes && figure && contains(cells[columns.figure], ".")) {
            run_.rows[static_cast<std::uint64_t>(*bytes)].try_emplace(*figure, line);
            run_.lastLine = line;
        }
    }

    void finishRun() {
        auto run = std::exchange(run_, {});
        if (run.lastLine == 0 || run.wrong) {
            return;
        }
        if (run.devices.empty()) {
            run.devices.emplace();
        }
        for (const auto& device : run.devices) {
            if (!run.error.empty()) {
                results_.addUnfinished(run.lastLine, run.error, Part::port(device));
            } else if (!run.columns || run.rows.empty() || run.isCutSweep()) {
                results_.addUnfinished(run.lastLine, "the output ends before its last row",
                                       Part::port(device));
            } else {
                addResult(run, *run.columns, device);
            }
        }
    }

    /// Keeps the smallest size for latency and the largest for bandwidth. The sizes between measure the CPU.
    void addResult(const Run& run, const Columns& columns, const std::string& device) {
        const auto& [bytes, figures] = columns.isLatency() ? *run.rows.begin() : *run.rows.rbegin();
        const Metric metric{.name = run.testOf(columns, bytes, device),
                            .unit = columns.unit,
                            .direction =
                                columns.isLatency() ? Direction::lowerIsBetter : Direction::higherIsBetter};
        for (const auto& [figure, line] : figures) {
            if (added_.emplace(metric.name, figure).second) {
                results_.addReading(line, metric, figure);
            }
        }
        results_.addPass(run.lastLine, metric.name + " ran to its end", Part::port(device));
    }

    BenchmarkResults results_;
    Run run_;
    /// The test and value of each reading. The server and the client print the same row, which is one result.
    std::set<std::pair<std::string, double>> added_;
    /// perftest prints this before the title of the run that it applies to.
    bool usesGpuMemory_ = false;
};

bool detect(const Sample& sample) {
    static const RE2 header(R"(#bytes +#iterations +(?:BW peak|t_min|t_avg)\[)");
    const auto text = sample.text();
    return (contains(text, "#iterations") && RE2::PartialMatch(text, header)) ||
           (contains(text, "Dual-port") && RE2::PartialMatch(text, title()));
}

} // namespace
} // namespace perftest

const Format perftestFormat = transcriptFormat("perftest", "the output of perftest", perftest::detect,
                                               readLineByLine<perftest::Perftest>);

} // namespace faultline::ingest
