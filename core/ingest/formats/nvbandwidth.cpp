// nvbandwidth, as text or with --json: its devices, then a matrix for each testcase.
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/benchmarks/nvbandwidth_run.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/json_document.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace nvbandwidth {
namespace {

using Rows = std::span<const Transcript::Row>;

constexpr std::string_view banner = "nvbandwidth Version:";
constexpr std::string_view jsonKey = "\"nvbandwidth\"";
constexpr std::string_view smallBuffer = "NOTE: You have chosen a buffer size that is smaller";

class TextOutput {
public:
    explicit TextOutput(BenchmarkResults& results) : results_(&results) {}

    void read(std::string_view text, LineNumber line) {
        static const RE2 running(R"(Running (\w+_(?:ce|sm)|device_local_copy)\.)");
        std::string name;
        if (text.starts_with(banner)) {
            finishRun();
            run_.lastLine = line;
        } else if (text.starts_with("Running ") && RE2::FullMatch(text, running, &name)) {
            run_.unfinished = run_.unfinished.empty() ? name : run_.unfinished;
            run_.lastLine = line;
            matrix_ = {.testcase = name};
        } else if (run_.lastLine > 0 && !readRemark(text, line)) {
            if (matrix_.testcase.empty()) {
                readDevice(text);
            } else {
                readMatrix(text, line);
            }
        }
    }

    void finishRun() {
        if (run_.lastLine > 0) {
            run_.addTo(*results_);
        }
        *this = TextOutput(*results_);
    }

private:
    bool readRemark(std::string_view text, LineNumber line) {
        const bool isError =
            text.starts_with("Invalid value when checking") ||
            ((text.starts_with('[') || text.starts_with("ASSERT")) && contains(text, " in expression "));
        if (isError && run_.error.empty()) {
            run_.error = text;
            run_.lastLine = line;
        } else if (isError && !contains(run_.error, " in expression ")) {
            // On several nodes, the assertion after a wrong value is the line that names the host.
            run_.error.append(" ").append(text);
        }
        run_.hasSmallBuffer = run_.hasSmallBuffer || text.starts_with(smallBuffer);
        run_.waivedAny = run_.waivedAny || text.starts_with("Waiv");
        return isError;
    }

    void readDevice(std::string_view text) {
        static const RE2 device(R"(Device (\d{1,4}): (.+))");
        static const RE2 process(R"(Process +(\d{1,5}) \(([\w.-]+)\): device (\d{1,4}): (.+))");
        static const RE2 host(R"([A-Za-z0-9][\w.-]*)");
        unsigned place = 0;
        int index = 0;
        std::string name;
        if (RE2::FullMatch(text, device, &place, &name)) {
            run_.addDevice(place, static_cast<int>(place), name, host_);
        } else if (std::string own; RE2::FullMatch(text, process, &place, &own, &index, &name)) {
            run_.addDevice(place, index, name, own);
            run_.isMultinode = true;
        } else {
            // Since v0.8 the host's name has a line of its own, above the first device.
            host_ = RE2::FullMatch(text, host) ? text : "";
        }
    }

    void readMatrix(std::string_view text, LineNumber line) {
        if (text.starts_with("SUM ") || text.starts_with("&&&& PERF ")) {
            finishMatrix(line);
        } else if (contains(text, "(column)")) {
            matrix_ = {matrix_.testcase, std::string(text), {}, line};
            columns_ = 0;
        } else if (!matrix_.description.empty() && !text.empty() && isDigit(text[0])) {
            const auto cells = words(text);
            if (columns_ == 0) {
                columns_ = cells.size();
            } else if (cells.size() == columns_ + 1) {
                matrix_.rows.push_back(mapped(std::span(cells).subspan(1),
                                              [](auto cell) { return parseNumber(cell).value_or(0); }));
            }
        }
    }

    void finishMatrix(LineNumber line) {
        // The matrices for each direction of a bidirectional copy come before their total, and are skipped.
        static const RE2 oneWay(R"( (?:Read|Write)[12] )");
        auto matrix = std::exchange(matrix_, {.testcase = matrix_.testcase});
        if (!RE2::PartialMatch(matrix.description, oneWay)) {
            run_.unfinished = run_.unfinished == matrix.testcase ? "" : run_.unfinished;
            run_.lastLine = run_.error.empty() ? line : run_.lastLine;
            run_.matrices.push_back(std::move(matrix));
        }
    }

    BenchmarkResults* results_;
    NvbandwidthRun run_;
    NvbandwidthRun::Matrix matrix_;
    std::size_t columns_ = 0;
    std::string host_;
};

NvbandwidthRun::Matrix matrixOf(const Value& testcase, LineNumber line) {
    NvbandwidthRun::Matrix matrix{
        testcase["name"].text(), testcase["bandwidth_description"].text(), {}, line};
    std::span rows(testcase["bandwidth_matrix"].items());
    // The matrices of the two directions and of their total are joined. Only the total is kept.
    if (contains(matrix.description, " Total ") && rows.size() % 3 == 0) {
        rows = rows.last(rows.size() / 3);
    }
    for (const auto& row : rows) {
        matrix.rows.push_back(
            mapped(row.items(), [](const Value& cell) { return parseNumber(cell.text()).value_or(0); }));
    }
    return matrix;
}

NvbandwidthRun runOfJson(std::string_view text, Rows rows) {
    static const RE2 device(R"((\d{1,4}): (.+?)(?:: \(([\w.-]*)\))?)");
    const auto document = readJsonDocument(text);
    const auto& root = document.root["nvbandwidth"];
    NvbandwidthRun run{.hasSmallBuffer = root["warning"].text().starts_with(smallBuffer),
                       .error = std::string(trim(root["error"].text())),
                       .lastLine = rows.back().number};
    for (const auto& listed : root["GPU Device list"].items()) {
        unsigned index = 0;
        std::string name;
        if (std::string host; RE2::FullMatch(listed.text(), device, &index, &name, &host)) {
            run.addDevice(index, static_cast<int>(index), name, host);
        }
    }
    const auto lines = linesOfKey(text, "name");
    const auto& testcases = root["testcases"].items();
    for (std::size_t at = 0; at < testcases.size(); ++at) {
        const auto name = testcases[at]["name"].text();
        const auto status = testcases[at]["status"].text();
        if (status == "Running" || status == "Error") {
            run.unfinished = name;
        } else if (status == "Waived") {
            run.waivedAny = true;
        } else if (status == "Passed") {
            const auto row = at < lines.size() ? std::min<std::size_t>(lines[at], rows.size()) - 1 : 0;
            run.matrices.push_back(matrixOf(testcases[at], rows[row].number));
        }
    }
    if (!document.whole && run.error.empty()) {
        run.error = "its JSON cut short";
    }
    return run;
}

/// The offset in `text` of the key that opens nvbandwidth's JSON.
std::size_t findJsonKey(std::string_view text) {
    const auto at = text.find(jsonKey);
    return at != std::string_view::npos && trim(text.substr(at + jsonKey.size())).starts_with(':')
               ? at
               : std::string_view::npos;
}

/// Reads the document that starts in the first row, and returns how many rows it has.
std::size_t readJson(Rows rows, BenchmarkResults& results, Parse& file) {
    std::string text = "{";
    std::size_t used = 0;
    for (std::ptrdiff_t depth = 1; depth > 0 && used < rows.size(); ++used) {
        std::string_view row = rows[used].text;
        row.remove_prefix(used == 0 ? findJsonKey(row) : 0);
        depth += std::ranges::count(row, '{') - std::ranges::count(row, '}');
        text.append(row).append("\n");
    }
    try {
        if (contains(text, "\"multinode_")) {
            file.skip(rows[0].number, "nvbandwidth's JSON does not say which node each rank of a multinode "
                                      "testcase was on: import its text");
        } else if (contains(text, "\"git_version\"") || contains(text, "\"CUDA Runtime Version\"")) {
            runOfJson(text, rows.first(used)).addTo(results);
        }
    } catch (const Error& error) {
        file.skip(rows[0].number, fmt::format("nvbandwidth's JSON is damaged: {}", error.what()));
    }
    return used;
}

bool detect(const Sample& sample) {
    static const RE2 json(R"re("nvbandwidth"\s*:[^"]*"(?:CUDA Runtime Version|error|git_version)")re");
    static const RE2 testcase(R"(Running \w+_(?:ce|sm)\.\s+.*\(column\))");
    const auto text = sample.text();
    return contains(text, banner) || (contains(text, jsonKey) && RE2::PartialMatch(text, json)) ||
           (contains(text, "GPU(column)") && RE2::PartialMatch(text, testcase));
}

void read(const Transcript& transcript) {
    BenchmarkResults results(transcript, "nvbandwidth", "gpu_fault");
    TextOutput output(results);
    for (Rows rows(transcript.rows); !rows.empty();) {
        if (findJsonKey(rows[0].text) != std::string_view::npos) {
            rows = rows.subspan(readJson(rows, results, *transcript.file));
        } else {
            output.read(trim(rows[0].text), rows[0].number);
            rows = rows.subspan(1);
        }
    }
    output.finishRun();
    results.finish();
}

} // namespace
} // namespace nvbandwidth

const Format nvbandwidthFormat =
    transcriptFormat("nvbandwidth", "the output of nvbandwidth", nvbandwidth::detect, nvbandwidth::read);

} // namespace faultline::ingest
