#pragma once

#include "core/base/text.h"
#include "core/ingest/format.h"

namespace faultline::ingest {

/// The output of one node, from any number of tools. Each tool's reader skips the lines of the others.
struct Transcript {
    struct Row {
        std::string text;
        LineNumber number = 0;
    };

    Parse* file = nullptr;
    NodeId node = noNode;
    std::vector<Row> rows;

    /// Adds a result for this node. The reference is valid until the next one is added.
    CheckResult& add(LineNumber line, CheckResult result) const;
};

/// The parser of every transcript format. It runs the readers of all tools on each node's lines, since one
/// file often holds several tools' output, and with pdsh-style host labels several nodes'.
void parseTranscripts(Parse& file);

/// Reads a transcript with a class that has read(text, line) for each trimmed line, and then finish().
template <typename Reader>
void readLineByLine(const Transcript& transcript) {
    Reader reader(transcript);
    for (const auto& row : transcript.rows) {
        reader.read(trim(row.text), row.number);
    }
    reader.finish();
}

constexpr Format transcriptFormat(std::string_view name, std::string_view title,
                                  bool (*detect)(const Sample& sample),
                                  void (*read)(const Transcript& transcript)) {
    return {
        .name = name, .title = title, .detect = detect, .parse = parseTranscripts, .readTranscript = read};
}

} // namespace faultline::ingest
