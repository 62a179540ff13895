// HPL from netlib, NVIDIA or AMD: a row for each problem that it solved, then that row's residual.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/benchmarks/benchmark_results.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace hpl {
namespace {

/// HPL.dat starts with "HPLinpack" too, and has no version.
bool hasBanner(std::string_view text) {
    static const RE2 banner(R"(HPL(?:inpack|-NVIDIA) \d[\w.]* +-- )");
    return (contains(text, "HPLinpack") || contains(text, "HPL-NVIDIA")) && RE2::PartialMatch(text, banner);
}

class Linpack {
public:
    explicit Linpack(const Transcript& transcript)
        : results_(transcript, "hpl", "other"), clock_(transcript.file->options().timeContext()) {}

    void read(std::string_view text, LineNumber line) {
        constexpr std::string_view startTime = "HPL_pdgesv() start time";
        if (text.starts_with("HPL") && hasBanner(text)) {
            finishRun();
            waitsAt_ = line;
        } else if (text.starts_with("WR") || text.starts_with("WC")) {
            readRow(text, line);
        } else if (text.starts_with("||Ax-b||")) {
            readResidual(text, line);
        } else if (text.starts_with(startTime) && !dated_) {
            // All rows of a run get one time, so that they count as repeats.
            results_.setTime(parseTime(trim(text.substr(startTime.size())), clock_));
            dated_ = true;
        } else if (text.starts_with("Column=") || text.starts_with("Prog=")) {
            waitsAt_ = solved_ || waitsAt_ ? std::optional(line) : std::nullopt;
        } else if (waitsAt_ && (text.starts_with("HPL ERROR") || text.starts_with(">>> "))) {
            error_ = text;
            waitsAt_ = line;
        } else if (text.ends_with("tests completed without checking,")) {
            waitsAt_ = solved_ ? std::nullopt : waitsAt_;
        }
    }

    void finish() {
        finishRun();
        results_.finish();
    }

private:
    struct Solved {
        std::string test;
        double gflops = 0;
        LineNumber line = 0;
    };

    /// "WR11C2R4  29184  192  2  2  34.13  4.859e+02". NVIDIA's build adds the rate of one GPU.
    void readRow(std::string_view text, LineNumber line) {
        static const RE2 row(R"((W[RC]\w{1,16}) +(\d+) +(\d+) +(\d+) +(\d+) +[\d.]+ +(\d\.\d+e[-+]\d\d)\b)");
        std::array<std::string, 6> cells;
        auto& [variant, order, block, rows, columns, rate] = cells;
        if (re2::StringPiece rest(text);
            RE2::Consume(&rest, row, &variant, &order, &block, &rows, &columns, &rate)) {
            keepRate();
            row_ = {fmt::format("hpl/N{}-NB{}-{}x{}-{}", order, block, rows, columns, variant),
                    parseNumber(rate).value_or(0), line};
            solved_ = true;
            waitsAt_ = line;
        }
    }

    void readResidual(std::string_view text, LineNumber line) {
        static const RE2 verdict(R"(= *(\S+) \.{3,} (PASSED|FAILED))");
        std::string residual;
        std::string word;
        if (!RE2::PartialMatch(text, verdict, &residual, &word)) {
            return;
        }
        const auto detail = fmt::format("its residual check {}, at {}", word, residual);
        if (word == "PASSED") {
            results_.addPass(line, detail);
        } else {
            // The speed of a wrong answer is dropped.
            row_.reset();
            results_.addWrongResults(line, detail);
        }
        solved_ = true;
        waitsAt_.reset();
    }

    void keepRate() {
        if (const auto row = std::exchange(row_, std::nullopt); row && row->gflops > 0) {
            results_.addReading(row->line,
                                {.name = row->test, .unit = "GFlops", .direction = Direction::higherIsBetter},
                                row->gflops);
        }
    }

    void finishRun() {
        const auto* cause = row_ && row_->line == waitsAt_ ? "the output ends before its residual check"
                                                           : "the output ends before its result";
        keepRate();
        if (waitsAt_) {
            results_.addUnfinished(*waitsAt_, error_.empty() ? cause : "it stopped with " + error_);
        }
        results_.setTime(std::nullopt);
        waitsAt_.reset();
        error_.clear();
        solved_ = dated_ = false;
    }

    BenchmarkResults results_;
    TimeContext clock_;
    std::optional<Solved> row_;
    /// The last line so far of a problem whose residual check has not been printed.
    std::optional<LineNumber> waitsAt_;
    std::string error_;
    bool solved_ = false;
    bool dated_ = false;
};

bool detect(const Sample& sample) {
    static const RE2 header(R"(T/V +N +NB +P +Q +Time +Gflops)");
    const auto text = sample.text();
    return hasBanner(text) || (contains(text, "T/V ") && RE2::PartialMatch(text, header));
}

} // namespace
} // namespace hpl

const Format hplFormat =
    transcriptFormat("hpl", "the output of HPL", hpl::detect, readLineByLine<hpl::Linpack>);

} // namespace faultline::ingest
