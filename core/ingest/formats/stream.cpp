// STREAM in C, Fortran or CUDA: its settings, a row for each of four kernels, then its validation.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/benchmarks/benchmark_results.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace stream_benchmark {
namespace {

const RE2& banner() {
    static const RE2 pattern(R"(STREAM (?:[Vv]ersion \$Revision|Benchmark implementation in (CUDA|HIP)))");
    return pattern;
}

const RE2& header() {
    static const RE2 pattern(R"(Function +(?:Best )?Rate \(?([MG]i?B/s)\)? +Avg time)");
    return pattern;
}

struct Run {
    struct Rate {
        std::string kernel;
        double value = 0;
        LineNumber line = 0;
    };

    LineNumber lastLine = 0;
    /// False for the GPU ports of STREAM, which do not validate their results.
    bool validates = false;
    bool onGpu = false;
    std::string size;
    std::string threads;
    /// Empty before the table.
    std::string unit;
    std::vector<Rate> rates;
    bool validated = false;
    bool wrong = false;

    std::string testOf(const Rate& rate) const {
        return fmt::format("stream/{}{}{}{}", rate.kernel, onGpu ? "-gpu" : "",
                           size.empty() ? "" : "-N" + size, threads.empty() ? "" : "-" + threads + "threads");
    }
};

class Stream {
public:
    explicit Stream(const Transcript& transcript) : results_(transcript, "stream", "memory") {}

    void read(std::string_view text, LineNumber line) {
        std::string found;
        if (text.starts_with("STREAM ") && RE2::PartialMatch(text, banner(), &found)) {
            finishRun();
            run_ = {.lastLine = line, .validates = found.empty(), .onGpu = !found.empty()};
        } else if (text.starts_with("Function") && RE2::PartialMatch(text, header(), &found)) {
            if (!run_.unit.empty()) {
                finishRun();
            }
            run_.unit = found;
            run_.lastLine = line;
        } else if (!run_.unit.empty()) {
            readResult(text, line);
        } else if (run_.lastLine > 0) {
            readSetting(text);
        }
    }

    void finish() {
        finishRun();
        results_.finish();
    }

private:
    void readSetting(std::string_view text) {
        static const RE2 size(R"(Array size(?: \([^)]*\))? *= *([\d.]+)(?: ([MG]i?B))?)");
        static const RE2 threads(R"(Number of Threads(?: requested| counted)? *= *(\d+))");
        std::string number;
        if (std::string unit; contains(text, "Array size") && RE2::PartialMatch(text, size, &number, &unit)) {
            run_.size = number + unit;
        } else if (text.starts_with("Number of Threads") && RE2::PartialMatch(text, threads, &number)) {
            run_.threads = number;
        }
    }

    void readResult(std::string_view text, LineNumber line) {
        static const RE2 row(R"((Copy|Scale|Add|Triad): *([\d.]+)(?:\s+[\d.]+){3})");
        std::string kernel;
        if (text.starts_with("Solution Validates")) {
            run_.validated = true;
            run_.lastLine = line;
        } else if (text.starts_with("Failed Validation") && !run_.wrong) {
            run_.wrong = true;
            results_.addWrongResults(line, text.substr(0, text.find(',')));
        } else if (std::string rate; !run_.validated && RE2::FullMatch(text, row, &kernel, &rate)) {
            run_.rates.push_back({lower(kernel), parseNumber(rate).value_or(0), line});
            run_.lastLine = line;
        }
    }

    void finishRun() {
        const auto run = std::exchange(run_, {});
        if (run.lastLine == 0 || run.wrong) {
            return;
        }
        for (const auto& rate : run.rates) {
            results_.addReading(
                rate.line,
                {.name = run.testOf(rate), .unit = run.unit, .direction = Direction::higherIsBetter},
                rate.value);
        }
        if (run.rates.empty() || run.rates.back().kernel != "triad") {
            results_.addUnfinished(run.lastLine, "the output has no rate for Triad");
        } else if (run.validated) {
            results_.addPass(run.lastLine, "its solution validates");
        } else if (run.validates) {
            results_.addUnfinished(run.lastLine, "the output ends before its validation");
        }
    }

    BenchmarkResults results_;
    Run run_;
};

bool detect(const Sample& sample) {
    const auto text = sample.text();
    return (contains(text, "STREAM ") && RE2::PartialMatch(text, banner())) ||
           (contains(text, "Triad:") && RE2::PartialMatch(text, header()));
}

} // namespace
} // namespace stream_benchmark

const Format streamFormat = transcriptFormat("stream", "the output of STREAM", stream_benchmark::detect,
                                             readLineByLine<stream_benchmark::Stream>);

} // namespace faultline::ingest
