#pragma once

#include "core/ingest/format.h"

namespace faultline::ingest {

/// What one node printed, of however many tools. Each tool's reader passes over the lines that are not its
/// own.
struct Transcript {
    struct Row {
        std::string text;
        LineNumber number = 0;
    };

    Parse* file = nullptr;
    NodeId node = noNode;
    std::vector<Row> rows;

    /// Keeps a result as this node's. The reference holds until the next one is added.
    CheckResult& add(LineNumber line, CheckResult result) const;
};

// Each stands in its format's file.
void readDcgm(const Transcript& transcript);
void readGpuBurn(const Transcript& transcript);
void readHealthDryRun(const Transcript& transcript);
void readIbstat(const Transcript& transcript);
void readNhc(const Transcript& transcript);
void readNvidiaSmi(const Transcript& transcript);

/// The parser of all these formats, since one file often holds several tools' output, and several nodes':
/// with the prefixes of pdsh and clush, or under the banners of dshbak and clush -b.
void parseTranscripts(Parse& file);

} // namespace faultline::ingest
