// What nccl-tests and rccl-tests print, in every version's layout. A file may hold several runs, with
// a launcher's prefix on each line and the library's own messages in between.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/nccl/collectives.h"
#include "core/ingest/nccl/text_output.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace faultline::ingest {
namespace nccl_text {
namespace {

bool detect(const Sample& sample) {
    static const RE2 telling(R"(# +nThread +\d|Collective test starting|algbw +busbw|\] NCCL INFO |)"
                             R"((?m:^) *(?:\S+ )?\S+: Test (?:NCCL|CUDA|HIP) failure)");
    return RE2::PartialMatch(sample.text(), telling);
}

/// What pdsh, docker and CI runners put before a line: "host:", "[pod/x]", a time stamp.
bool isPrefix(std::string_view word) {
    const bool isStamp = word.size() >= 8 && isDigit(word[0]) && (contains(word, ":") || word[4] == '-');
    return !word.starts_with('#') &&
           (word.ends_with(':') || word.ends_with(']') || word.starts_with('[') || isStamp);
}

/// The launcher's name for the process that printed the line; empty if it gives none.
std::string_view labelOf(std::string_view line) {
    static const RE2 label(R"([\w.-]+:|\[(?:\d+|[^\]]+,\d+|[A-Za-z][\w./-]*)\])");
    const auto text = trim(line);
    const auto word = text.substr(0, text.find_first_of(" \t<#"));
    return (word.ends_with(':') || word.ends_with(']')) && RE2::FullMatch(word, label) ? word : "";
}

/// nccl-tests flushes a row in three parts, and a launcher may tag each.
std::string withoutTags(std::string_view line, std::string_view label) {
    // Open MPI may give the time before the rank, and the host after it.
    static const RE2 tag(R"((?:\w{3} \w{3} [ \d]\d [\d:]{8} \d{4})?(?:\[[^\[\]\s]+\])*<std(?:out|err)>:)");
    static const RE2 skyPilot(R"(^\([\w-]+, rank=\d+, pid=\d+[^)]*\) )");
    std::string text(withoutRankPrefix(line));
    if (text.starts_with('(')) {
        RE2::Replace(&text, skyPilot, "");
    }
    if (contains(text, "<std")) {
        RE2::GlobalReplace(&text, tag, " ");
    } else if (label.starts_with('[') && !contains(text, "NCCL")) {
        text = replaceAll(text, label, std::string(label.size(), ' '));
    }
    return text;
}

/// Only rank 0 prints a run's comments and rows, so each label that has comments gets its own series of runs:
/// pdsh and srun may start a run on every node.
class Outputs {
public:
    explicit Outputs(Parse& file)
        : file_(&file), collective_(collectiveOfPath(file.source().path)),
          latest_(&byLabel_.try_emplace("", file).first->second) {}

    void read(const Line& line) {
        const auto whole = line.prompt.empty() ? line.text : line.prompt;
        const auto label = labelOf(whole);
        const auto text = withoutTags(whole, label);
        auto said = words(text);
        said.erase(said.begin(), std::ranges::find_if_not(said, isPrefix));
        if (said.empty()) {
            return;
        }
        readTrace(text);
        if (startsRun(said)) {
            latest_ = &byLabel_.try_emplace(std::string(label), *file_).first->second;
        }
        const auto own = label.empty() ? byLabel_.end() : byLabel_.find(label);
        const bool isOwn = own != byLabel_.end() && (own->second.isInRun() || said[0].starts_with('#'));
        (isOwn ? own->second : *latest_).read({text, line.number, line.ended}, said, collective_);
    }

    void finish() {
        for (auto& [label, output] : byLabel_) {
            output.finish();
        }
        std::ranges::stable_sort(file_->records.ncclRuns, {},
                                 [](const NcclRun& run) { return run.evidence.line; });
    }

private:
    static bool startsRun(std::span<const std::string_view> said) {
        return said.size() > 2 && said[0] == "#" &&
               (said[1] == "nThread" || said[2] == "version" || (said.size() > 3 && said[3] == "starting:"));
    }

    /// A shell trace names the program that runs next.
    void readTrace(std::string_view text) {
        static const RE2 program(R"((\w+)_perf(?:_mpi)?(?:\s|$))");
        if (std::string name; contains(text, "_perf") && !contains(text, "Collective test") &&
                              RE2::PartialMatch(text, program, &name) && !collectiveIn(name).empty()) {
            collective_ = collectiveIn(name);
        }
    }

    Parse* file_;
    std::string collective_;
    std::map<std::string, NcclTextOutput, std::less<>> byLabel_;
    NcclTextOutput* latest_;
};

void parse(Parse& file) {
    Outputs outputs(file);
    while (const auto line = file.lines().next()) {
        outputs.read(*line);
    }
    outputs.finish();
    if (file.records.ncclRuns.empty()) {
        const bool leftOut = file.source().skippedLines > 0;
        file.refuse(0, leftOut ? "none of its nccl-tests runs can be read" : "it holds no nccl-tests run",
                    leftOut ? SourceStatus::failed : SourceStatus::skipped);
    }
}

} // namespace
} // namespace nccl_text

const Format ncclTextFormat{"nccl", "nccl-tests output", nccl_text::detect, nccl_text::parse};

} // namespace faultline::ingest
