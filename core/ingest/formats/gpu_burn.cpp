// gpu-burn: a line of progress that is written over and over, then "GPU 0: OK" or "FAULTY" for each GPU.
#include "core/base/number.h"
#include "core/base/text.h"
#include "core/ingest/checks/transcript.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>

namespace faultline::ingest {
namespace gpu_burn {
namespace {

using enum CheckResult::Outcome;

constexpr const char* tool = "gpu-burn";

const RE2 opening(R"(Burning for \d+ sec|Using compare file: |Initialized device \d+ with \d+ MB of memory)");
const RE2 complaint(R"((Couldn't init (?:a GPU test|CUDA):.*|Failure during compute:.*)"
                    R"(|Error[^(\n]*\([^)\n]*gpu_burn-drv\.cpp:\d+\).*|No clients are alive))");

class Burn {
public:
    explicit Burn(const Transcript& transcript) : transcript_(&transcript) {}

    void read(std::string_view text, LineNumber line) {
        static const RE2 listed(R"(GPU (\d{1,3}): (.+) \(UUID: (.+)\))");
        static const RE2 verdict(R"(GPU (\d{1,3}): (OK|FAULTY))");
        static const RE2 initialized(R"(Initialized device (\d{1,3}) )");
        int index = 0;
        std::string word;
        if (contains(text, "proc'd:")) {
            finishIf(tested_);
            readProgress(text, line);
        } else if (std::string uuid;
                   text.starts_with("GPU ") && RE2::FullMatch(text, listed, &index, &word, &uuid)) {
            finishIf(tested_ || !columns_.empty() || !cause_.empty());
            listed_[index] = {.index = index, .uuid = uuid, .model = word};
        } else if (tested_ && RE2::FullMatch(text, verdict, &index, &word)) {
            columns_[index].verdict = word;
            columns_[index].line = line;
        } else if (text.starts_with("Tested ") && contains(text, " GPUs:")) {
            tested_ = true;
        } else if (RE2::PartialMatch(text, opening)) {
            // In a file, each process prints the opening lines again at its end, so they start no new run.
            finishIf(tested_);
            start_ = start_ > 0 ? start_ : line;
            if (RE2::PartialMatch(text, initialized, &index)) {
                devices_.insert(index);
            }
        } else if (isComplaint(text, word)) {
            finishIf(tested_);
            start_ = cause_.empty() ? line : start_;
            cause_ = cause_.empty() ? shortened(trim(word), 200) : cause_;
            brokeInWork_ = brokeInWork_ || word.starts_with("Failure during");
        }
    }

    void finish() {
        if (columns_.empty() && start_ > 0) {
            transcript_->add(start_,
                             {.tool = tool,
                              .check = "burn",
                              .illness = "gpu_fault",
                              .outcome = incomplete,
                              .detail = cause_.empty() ? "the run ends before its first result"
                                                       : "it died before its first result: " + cause_});
        }
        const bool someWorked =
            std::ranges::any_of(columns_, [](const auto& each) { return each.second.worked; });
        for (const auto& [place, column] : columns_) {
            // With -i, the one GPU that is tested is called 0.
            const auto index = columns_.size() == 1 && devices_.size() == 1 ? *devices_.begin() : place;
            const auto& result = transcript_->add(column.line, resultOf(index, column, someWorked));
            if (result.value && !column.died && transcript_->node != noNode) {
                addRate(index, column);
            }
        }
        *this = Burn(*transcript_);
    }

private:
    /// What the lines of progress say of one GPU.
    struct Column {
        double rate = 0;
        bool worked = false;
        bool hadErrors = false;
        bool died = false;
        std::string verdict;
        LineNumber line = 0;
    };

    void finishIf(bool isOver) {
        if (isOver) {
            finish();
        }
    }

    bool isComplaint(std::string_view text, std::string& words) const {
        // Any program may print these errors, so they count only during a run.
        static const RE2 general(R"((?:what\(\): +|^)(No CUDA (?:devices|capable).*|Error.*\): .*))");
        return RE2::PartialMatch(text, complaint, &words) ||
               (start_ > 0 && !tested_ && RE2::PartialMatch(text, general, &words));
    }

    /// "50.0%  proc'd: 22 (7150 Gflop/s) - 0 (0 Gflop/s)   errors: 0 - 3  (WARNING!)   temps: 38 C - 36 C"
    /// The first versions print no rates, and "/" between GPUs.
    void readProgress(std::string_view text, LineNumber line) {
        static const RE2 work(R"((-?\d+)[KM]?(?: \((\S+) Gflop/s\))?)");
        static const RE2 errors(R"((\d+) *(\(DIED!\))?)");
        const auto workAt = text.find("proc'd:");
        const auto errorsAt = text.find("errors:", workAt);
        const auto tempsAt = text.find("temps:", errorsAt);
        start_ = start_ > 0 ? start_ : line;
        if (tempsAt == std::string_view::npos) {
            return;
        }
        re2::StringPiece rest(text.substr(workAt, errorsAt - workAt));
        std::string count;
        std::string note;
        int columns = 0;
        for (; RE2::FindAndConsume(&rest, work, &count, &note); ++columns) {
            auto& column = columns_[columns];
            column.rate = parseNumber(note).value_or(0);
            column.worked = column.worked || column.rate > 0 || parseNumber(count) > 0.0;
            column.line = line;
        }
        rest = text.substr(errorsAt, tempsAt - errorsAt);
        for (int place = 0; place < columns && RE2::FindAndConsume(&rest, errors, &count, &note); ++place) {
            auto& column = columns_[place];
            column.died = column.died || !note.empty();
            // The error count of a dead process is garbage.
            column.hadErrors = column.hadErrors || (count != "0" && !column.died);
        }
    }

    CheckResult resultOf(int index, const Column& column, bool someWorked) const {
        CheckResult result{
            .tool = tool, .check = "burn", .illness = "gpu_fault", .part = Part::gpu(std::to_string(index))};
        if (column.rate > 0) {
            result.value = column.rate;
            result.detail = formatNumber(column.rate, 0) + " Gflop/s at the end";
        }
        const auto cause = cause_.empty() ? "" : ": " + cause_;
        // If no process starts, suspect the build or the driver. If memory is short, another job.
        const bool neverStarted = column.died && !column.worked && !brokeInWork_ &&
                                  (!someWorked || contains(lower(cause_), "memory"));
        if (neverStarted) {
            result.outcome = incomplete;
            result.detail = "its process died before its first result" + cause;
        } else if (column.died || column.hadErrors || column.verdict == "FAULTY") {
            result.outcome = failed;
            result.fault = "gpu_burn";
            result.detail = column.died ? "its process died" + cause : "it computed wrong results";
        } else if (column.verdict.empty() || !column.worked) {
            result.outcome = incomplete;
            result.detail = (column.verdict.empty() ? "the run ends before its verdict"
                                                    : "it did no work, so its OK proves nothing") +
                            cause;
        }
        return result;
    }

    void addRate(int index, const Column& column) const {
        auto& file = *transcript_->file;
        const auto known = listed_.find(index);
        const auto gpu = known != listed_.end() ? known->second : Gpu{.index = index};
        file.readings({.name = tool,
                       .unit = "Gflop/s",
                       .hardware = gpu.model,
                       .direction = Direction::higherIsBetter})
            .push_back({transcript_->node, file.gpu(gpu), column.rate, std::nullopt, file.at(column.line)});
    }

    const Transcript* transcript_;
    std::map<int, Gpu> listed_;
    std::set<int> devices_;
    std::map<int, Column> columns_;
    /// The run's first error message.
    std::string cause_;
    /// The line of that error or, without one, the first line that only gpu-burn prints.
    LineNumber start_ = 0;
    bool brokeInWork_ = false;
    bool tested_ = false;
};

bool detect(const Sample& sample) {
    static const RE2 progress(R"(%  ?proc'd: -?\d+|Tested \d+ GPUs:\s)");
    const auto text = sample.text();
    return containsAny(text, {"proc'd: ", "Tested ", "Burning for ", "Using compare file",
                              "Initialized device ", "Couldn't init ", "gpu_burn-drv", "No clients are"}) &&
           (RE2::PartialMatch(text, progress) || RE2::PartialMatch(text, opening) ||
            RE2::PartialMatch(text, complaint));
}

void read(const Transcript& transcript) {
    Burn burn(transcript);
    for (const auto& row : transcript.rows) {
        for (const auto record : split(row.text, '\r')) {
            burn.read(trim(record), row.number);
        }
    }
    burn.finish();
}

} // namespace
} // namespace gpu_burn

const Format gpuBurnFormat =
    transcriptFormat("gpu-burn", "the output of gpu-burn", gpu_burn::detect, gpu_burn::read);

} // namespace faultline::ingest
