#include "core/ingest/checks/transcript.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/limits.h"
#include "core/ingest/logs/host_in_path.h"
#include "core/ingest/terminal.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

using TranscriptRows = std::vector<Transcript::Row>;

/// What one node printed, or several that printed the same.
struct Answer {
    TranscriptRows rows;
    /// The launcher's message that the command failed on the node. Without one, its heading's line.
    Transcript::Row failure;
};

/// A hostlist, empty if none is named, and an srun task number, which separates tasks that name no node.
using Speaker = std::pair<std::string, int>;

TranscriptRows allRowsOf(Parse& file) {
    TranscriptRows rows;
    std::size_t bytes = 0;
    while (const auto line = file.lines().next()) {
        bytes += line->text.size() + sizeof(Transcript::Row);
        if (bytes > maxDocumentBytes) {
            fail("it is larger than {}, the limit for the output of checks", formatBytes(maxDocumentBytes));
        }
        rows.push_back({std::string(line->text), line->number});
    }
    return rows;
}

/// Looks at all lines, since a tool's own "Key: value" lines may fill the start of a file.
Relay relayOfRows(const TranscriptRows& rows) {
    const auto countOf = [&](auto has) { return std::ranges::count_if(rows, has, &Transcript::Row::text); };
    const auto filled =
        countOf([](const auto& text) { return !trim(text).empty() && !isRelaysRemark(text); });
    if (countOf([](const auto& text) { return taskOf(text).has_value(); }) * 5 > filled * 4) {
        return Relay::tasks;
    }
    const auto first = std::ranges::find_if(rows, [](const auto& row) { return !trim(row.text).empty(); });
    if (std::any_of(first, rows.end(), [&](const auto& row) { return endsPiece(first->text, row.text); })) {
        return Relay::pieces;
    }
    const auto prefixed =
        countOf([](const auto& text) { return !relayPrefixOf(text).empty() && !isRelaysRemark(text); });
    return prefixed * 5 > filled * 4 ? Relay::prefixes : Relay::banners;
}

std::map<Speaker, Answer> sortOut(TranscriptRows rows) {
    RelayReader relay(relayOfRows(rows));
    std::map<Speaker, Answer> sorted;
    for (auto& row : rows) {
        std::string_view text = row.text;
        if (isRelaysRemark(text)) {
            static const RE2 deadTask(R"(srun: error: ([\w.-]+): tasks? [-,\d]+: (.*))");
            if (std::string host, cause; RE2::FullMatch(text, deadTask, &host, &cause)) {
                sorted[{host, -1}].failure = {cause, row.number};
            }
            continue;
        }
        if (relay.take(text)) {
            row.text.erase(0, row.text.size() - text.size());
            auto& answer = sorted[{relay.hosts(), relay.hosts().empty() ? relay.task().value_or(-1) : -1}];
            if (row.text.starts_with("ssh: connect to host ")) {
                answer.failure = row;
            }
            answer.rows.push_back(std::move(row));
        } else if (!relay.hosts().empty()) {
            if (auto& failure = sorted[{relay.hosts(), -1}].failure; failure.text.empty()) {
                failure = {relay.failure(), row.number};
            }
        }
    }
    return sorted;
}

std::size_t countResults(const Records& records) {
    return records.checks.size() + records.fabric.size() +
           sumOf(records.measurements, [](const auto& series) { return series.readings.size(); });
}

/// False if no tool's reader found anything of its own.
bool readAllTools(const Transcript& transcript) {
    const auto before = countResults(transcript.file->records);
    for (const auto* format : formats()) {
        if (format->readTranscript != nullptr) {
            format->readTranscript(transcript);
        }
    }
    return countResults(transcript.file->records) > before;
}

/// Some tools print their node's name, so results may belong to another node than the transcript's.
bool hasResultsOf(const Records& records, NodeId node) {
    return std::ranges::count(records.checks, node, &CheckResult::node) > 0 || !records.fabric.empty() ||
           std::ranges::any_of(records.measurements, [&](const Measurements& series) {
               return std::ranges::count(series.readings, node, &Reading::node) > 0;
           });
}

void readUnnamed(Parse& file, TranscriptRows rows, bool isAlone) {
    const bool byPath = file.options().host.empty();
    auto& host = file.source().host;
    if (isAlone) {
        host = byPath ? file.pathHost() : file.options().host;
    }
    const auto node = host.empty() || !isAlone ? noNode : file.node(host);
    if (!readAllTools({&file, node, std::move(rows)}) || !hasResultsOf(file.records, node)) {
        return;
    }
    if (!isAlone) {
        file.warn(0, "a task of srun names no node: run `hostname` in it before the tool");
    } else if (byPath) {
        file.warn(0, warningOfHostByPath(host));
    }
}

/// A node that gave no result is untested, and needs a retest if the tool failed there.
void tellOfFailure(const Transcript& transcript, const Answer& answer, std::string_view tool) {
    const bool lacksTool = std::ranges::any_of(transcript.rows, [](const auto& row) {
        return row.text.ends_with("not found") || contains(row.text, "[Errno 2] No such file");
    });
    const bool failed = !lacksTool && !answer.failure.text.empty();
    transcript.add(
        answer.failure.number,
        {.tool = std::string(tool),
         .check = "answer",
         .outcome = failed ? CheckResult::Outcome::incomplete : CheckResult::Outcome::noted,
         .detail = "the node gave no result" + (failed ? ": " + shortened(answer.failure.text, 160) : "")});
}

} // namespace

CheckResult& Transcript::add(LineNumber line, CheckResult result) const {
    result.node = node;
    result.time = result.time ? result.time : file->source().date;
    result.evidence = file->at(line);
    return file->records.checks.emplace_back(std::move(result));
}

void parseTranscripts(Parse& file) {
    auto sorted = sortOut(allRowsOf(file));
    if (sorted.size() > 1 && file.options().host.empty()) {
        // Drops the text before the first node's output.
        sorted.erase({"", -1});
    }
    const bool hasTasks = sorted.size() > 1;
    std::vector<std::pair<Transcript, const Answer*>> failed;
    for (auto& [speaker, answer] : sorted) {
        if (speaker.first.empty()) {
            readUnnamed(file, std::move(answer.rows), speaker.second < 0 || !hasTasks);
            continue;
        }
        Transcript transcript{&file, noNode, std::move(answer.rows)};
        for (const auto& host : expandHostlist(speaker.first)) {
            transcript.node = file.node(host);
            if (!readAllTools(transcript) && answer.failure.number > 0) {
                failed.emplace_back(transcript, &answer);
            }
        }
    }
    if (!file.records.checks.empty()) {
        const auto tool = file.records.checks.front().tool;
        for (const auto& [transcript, answer] : failed) {
            tellOfFailure(transcript, *answer, tool);
        }
    }
}

} // namespace faultline::ingest
