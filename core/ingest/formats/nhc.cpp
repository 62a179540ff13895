// The log of LBNL's Node Health Check, and of Azure's checks, which are built on it.
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/checks/transcript.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace faultline::ingest {
namespace nhc {
namespace {

using enum CheckResult::Outcome;
using Rows = std::span<const Transcript::Row>;

constexpr const char* tool = "nhc";

/// For Azure's check_gpu_count. Half the expected GPUs or fewer, or too many, suggests another VM size's
/// config.
bool lacksGpus(std::string_view message) {
    static const RE2 counts(R"(Expected to see (\d+) but found (\d+))");
    int expected = 0;
    int found = 0;
    return RE2::PartialMatch(message, counts, &expected, &found) && found < expected && found > expected / 2;
}

/// Each of Azure's codes is a fault of faults.toml. Empty for a code that adds nothing to the illness.
std::string faultOfCode(const std::string& code, std::string_view message) {
    if (code == "2009" && lacksGpus(message)) {
        return "missing_gpu";
    }
    if (code == "2007" && contains(message, "Row remap pending")) {
        return "nhc2007_pending";
    }
    return code == "2001" ? "" : "nhc" + code;
}

Part gpuIn(std::string_view message) {
    static const RE2 named(R"((?:^|on )GPU (?:id )?(\d{1,3})(?:: | has | failed| throttled|$))");
    std::string index;
    return RE2::PartialMatch(message, named, &index) ? Part::gpu(index) : Part();
}

/// Parses the text after "Health check failed:". `running` is the check that NHC last announced, if any. A
/// timeout, a signal and NHCNA (Azure's code for a check that is not set up) give an incomplete result.
CheckResult failureOf(std::string_view said, const std::string& running) {
    // Azure passes echo's options to a function that takes none.
    static const RE2 parts(R"((?:-e |\\t|ERROR:|\s)*(?:(check_\w+): +)?(.*))");
    static const RE2 mentioned(R"(\b(check_\w+))");
    static const RE2 azureCode(R"((?i)Faul[te]Code: ?NHC(\d{4}))");
    static const RE2 stopped(R"(^(?:Script timed out|Terminated by signal|Watchdog timer unable)|\bNHCNA\b)");
    constexpr std::size_t longestDetail = 300;
    CheckResult result{.tool = tool, .outcome = failed};
    std::string message;
    RE2::FullMatch(said, parts, &result.check, &message);
    if (result.check.empty() && !RE2::PartialMatch(message, mentioned, &result.check)) {
        result.check = running;
    }
    result.detail = shortened(trim(message), longestDetail);
    result.part = gpuIn(message);
    if (std::string code; RE2::PartialMatch(message, azureCode, &code)) {
        result.fault = faultOfCode(code, message);
    } else if (RE2::PartialMatch(message, stopped)) {
        result.outcome = incomplete;
    } else if (result.check.starts_with("check_fs_") && message.starts_with("/snap/")) {
        result.fault = "check_configuration";
        result.detail += " (a snap is a read-only image, and always full: leave /snap out of the check)";
    }
    return result;
}

/// With a debug log's "[1711900000] - ", or a date before the line, as the helpers that mark nodes print it.
std::optional<Time> timeBefore(std::string_view text, Parse& file) {
    static const RE2 stamp(R"(^\[?(\d{10}|\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:Z|[+-]\d\d:?\d\d)?)\b)");
    static const RE2 helperStamp(R"(^(\d{4})(\d\d)(\d\d \d\d:\d\d:\d\d) )");
    std::string time;
    if (std::string month, rest; RE2::PartialMatch(text, helperStamp, &time, &month, &rest)) {
        time += "-" + month + "-" + rest;
    } else if (!RE2::PartialMatch(text, stamp, &time)) {
        return std::nullopt;
    }
    file.checkZoneOf(time);
    return parseTime(time, file.options().timeContext());
}

/// Some of Azure's messages have their code at the end of several lines.
std::string restOfMessage(Rows following) {
    constexpr std::size_t mostLines = 24;
    std::string rest;
    for (const auto& row : firstOf(following, mostLines)) {
        if (contains(row.text, "Health check") || contains(row.text, "node-mark-")) {
            break;
        }
        rest.append(" ").append(trim(row.text));
        if (contains(row.text, "FaultCode")) {
            return rest;
        }
    }
    return {};
}

/// The runs in one node's log. Without -v, NHC marks neither the start of a run nor a check that passes.
class Runs {
public:
    explicit Runs(const Transcript& transcript) : transcript_(&transcript) {}

    void read(std::string_view text, LineNumber line, Rows following) {
        static const RE2 failure(R"([\w.-]: +Health check failed: +(.*))");
        static const RE2 success(R"(SUCCESS: .*Health check passed: +(check_\w+)?)");
        static const RE2 warning(R"(Nearing a failure threshold: +(.*)|Warning: (GPU \d+ throttled.*))");
        static const RE2 running(R"(Running check[ \d/#]*: +"(\w+))");
        static const RE2 exited(R"(Health checks completed with exit code: (\d+))");
        std::string said;
        std::string other;
        if (contains(text, "node-mark-o")) {
            readHelper(text, line);
        } else if (RE2::PartialMatch(text, failure, &said) && !contains(text, healthScriptName)) {
            add(text, line,
                failureOf(contains(said, "NHC") ? said : said + restOfMessage(following), running_));
            failed_ = true;
            open_ = 0;
        } else if (RE2::PartialMatch(text, warning, &said, &other)) {
            auto result = failureOf(said + other, running_);
            result.fault = "check_warning";
            add(text, line, std::move(result));
            warned_ = warned_ > 0 ? warned_ : line;
        } else if (RE2::PartialMatch(text, success, &said)) {
            passedChecks_[said] = line;
        } else if (RE2::PartialMatch(text, exited, &said)) {
            readExit(said, text, line);
        } else if (contains(text, "Node Health Check completed successfully")) {
            pass(text, line);
        } else if (contains(text, "Node Health Check detached parent completed")) {
            open_ = 0;
        } else if (contains(text, "not supported by Azure health checks")) {
            endUnfinished(line, std::string(trim(text)));
        } else if (containsAny(text, {"Node Health Check starting", "Running health checks ",
                                      "-- VM Meta Data --"})) {
            endRun();
            open_ = line;
        } else if (RE2::PartialMatch(text, running, &running_)) {
            open_ = failed_ ? 0 : line;
        }
    }

    void finish() {
        if (open_ > 0) {
            endUnfinished(open_, "the last run ends without a result");
        }
        // Before version 0.4.3, Azure's log has no closing line.
        for (const auto& [check, line] : passedChecks_) {
            if (!failed_ && !check.empty()) {
                add({}, line, {.tool = tool, .check = check});
            }
        }
        // Only the helpers print a time, and they run straight after the checks.
        std::optional<Time> next;
        for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
            next = entry->result.time ? entry->result.time : next;
            entry->result.time = next;
        }
        for (auto& [line, result] : entries_) {
            transcript_->add(line, std::move(result));
        }
    }

private:
    struct Entry {
        LineNumber line = 0;
        CheckResult result;
    };

    void add(std::string_view text, LineNumber line, CheckResult result) {
        result.time = timeBefore(text, *transcript_->file);
        entries_.push_back({line, std::move(result)});
    }

    void endRun() {
        running_.clear();
        passedChecks_.clear();
        open_ = warned_ = 0;
        failed_ = false;
    }

    void endUnfinished(LineNumber line, std::string why) {
        add({}, line, {.tool = tool, .check = running_, .outcome = incomplete, .detail = std::move(why)});
        endRun();
    }

    void pass(std::string_view text, LineNumber line) {
        // NHC runs every few minutes, so only the first and the last of consecutive passes are kept: the
        // first closes faults, and the last is a sign of life.
        const auto isPass = [](const Entry& entry) { return entry.result.outcome == passed; };
        if (entries_.size() >= 2 && std::all_of(entries_.end() - 2, entries_.end(), isPass) &&
            (!entries_.back().result.time || timeBefore(text, *transcript_->file))) {
            entries_.pop_back();
        }
        // The pass is placed at the run's first warning, so that it does not close that warning.
        add(text, warned_ > 0 ? warned_ : line, {.tool = tool, .check = std::string(allChecks)});
        endRun();
    }

    void readExit(std::string_view status, std::string_view text, LineNumber line) {
        if (failed_) {
            endRun();
        } else if (status == "0") {
            pass(text, line);
        } else {
            endUnfinished(line, fmt::format("it ended with exit code {}, and names no check", status));
        }
    }

    /// NHC calls node-mark-online only when every check has passed, whatever the helper then does.
    void readHelper(std::string_view text, LineNumber line) {
        static const RE2 call(R"(^[^:]*\d\d:\d\d:\d\d (?:\[\w*\] )?\S*node-mark-(online|offline) \S+ ?(.*))");
        std::string state;
        std::string note;
        if (!RE2::PartialMatch(text, call, &state, &note)) {
            if (contains(text, "node-mark-online: ") &&
                (entries_.empty() || entries_.back().result.outcome != passed)) {
                pass(text, line);
            }
        } else if (state == "online") {
            pass(text, line);
        } else if (failed_ && !entries_.back().result.time) {
            entries_.back().result.time = timeBefore(text, *transcript_->file);
        } else if (!failed_) {
            // With -q, this line is the only trace of a failure.
            add(text, line, failureOf(note, running_));
        }
    }

    const Transcript* transcript_;
    std::vector<Entry> entries_;
    std::string running_;
    std::map<std::string, LineNumber> passedChecks_;
    /// The line of a run that has yet to pass or fail.
    LineNumber open_ = 0;
    /// The line of the run's first warning.
    LineNumber warned_ = 0;
    bool failed_ = false;
};

const RE2 ownLine(
    R"(nhc[\w.-]*: +(?:Health check (?:failed|passed)|Nearing a failure)|Node Health Check (?:starting|completed))"
    R"(|Health checks completed with exit code|Running health checks using |by Azure health checks)"
    R"(|-- VM Meta Data --|/node-mark-o(?:n|ff)line:? +\S|NHC-RESULT \S+ \| )"
    R"(|(?m:^(?:\[\d+\] - )?Running check[ \d/#]*: +"))");

bool detect(const Sample& sample) {
    const auto text = sample.text();
    return containsAny(text, {"ealth check", "Health Check", "node-mark-o", "Running check", "NHC-RESULT",
                              "VM Meta Data"}) &&
           RE2::PartialMatch(text, ownLine);
}

/// Azure's distributed_nhc gathers a line for each node that passed, and each failure of the others.
void readGathered(const Transcript& transcript, const Transcript::Row& row) {
    static const RE2 gathered(R"(NHC-RESULT ([\w.-]+) \| (?:.*Health check failed: +)?(.*))");
    static const RE2 tally(R"(\d+ health checks failed)");
    std::string host;
    if (std::string said;
        RE2::PartialMatch(row.text, gathered, &host, &said) && !RE2::PartialMatch(said, tally)) {
        auto result = trim(said) == "Healthy" ? CheckResult{.tool = tool, .check = std::string(allChecks)}
                                              : failureOf(said, {});
        result.outcome = said.starts_with("Failed to run health checks") ? incomplete : result.outcome;
        const auto node = transcript.file->node(host);
        transcript.add(row.number, std::move(result)).node = node;
    }
}

void read(const Transcript& transcript) {
    const Rows rows(transcript.rows);
    if (std::ranges::none_of(rows, [](const auto& row) { return RE2::PartialMatch(row.text, ownLine); })) {
        return;
    }
    const bool isGathered =
        std::ranges::any_of(rows, [](const auto& row) { return contains(row.text, "NHC-RESULT "); });
    Runs runs(transcript);
    for (std::size_t at = 0; at < rows.size(); ++at) {
        if (isGathered) {
            readGathered(transcript, rows[at]);
        } else {
            runs.read(rows[at].text, rows[at].number, rows.subspan(at + 1));
        }
    }
    runs.finish();
}

} // namespace
} // namespace nhc

const Format nhcFormat = transcriptFormat("nhc", "the log of Node Health Check", nhc::detect, nhc::read);

} // namespace faultline::ingest
