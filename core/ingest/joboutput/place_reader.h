#pragma once

#include "core/catalog/output_patterns.h"
#include "core/cluster/output_line.h"
#include "core/cluster/pods.h"
#include "core/cluster/record_builder.h"
#include "core/ingest/joboutput/ras_reader.h"

#include <set>

namespace faultline::ingest {

/// Finds in a job's output its number, and on which nodes its processes ran. It takes the blocks in order.
class PlaceReader {
public:
    PlaceReader(SourceId source, const std::optional<ContainerInPath>& container)
        : file_{.evidence = {source, 1}}, container_(container.value_or(ContainerInPath())), ras_(source) {}

    void read(LineNumber firstLine, std::string_view lines);
    /// Adds the file's records.
    void finish(RecordBuilder& out);

private:
    struct Place {
        std::string host;
        RankPlace stated;
    };
    /// A host's name as a prefix gave it, and the process that wrote that.
    using Writer = std::pair<std::string, int>;

    void readMessage(std::string_view text);
    void readPrefixes(const OutputLine& line);
    void readStatement(const OutputLine& line, const catalog::PlacePatterns::Match& match);
    void readRank(const OutputLine& line, const catalog::PatternSet::Captures& found, std::string_view host);
    void add(std::string_view host, RankPlace::Of of = RankPlace::Of::job, std::pair<int, int> range = {},
             int outOf = 0);
    std::set<std::string> tornNames() const;

    OutputFile file_;
    /// Its pod is empty unless the file's path names one.
    ContainerInPath container_;
    RasReader ras_;
    LineNumber line_ = 0;
    std::vector<Place> places_;
    /// The host that each task or rank was last placed on, so that only changes are kept.
    std::map<std::tuple<RankPlace::Of, int, int, int>, std::string> lastHosts_;
    std::set<std::string, std::less<>> hosts_;
    std::map<Writer, std::size_t> linesByWriter_;
    std::map<Writer, std::size_t>::iterator lastWriter_ = linesByWriter_.end();
    /// By task: the host that heads torchrun's summary of a worker.
    std::map<std::optional<int>, std::string> headings_;
    int highestTask_ = -1;
    std::uint64_t linesWithTask_ = 0;
    std::uint64_t linesOfContainer_ = 0;
};

} // namespace faultline::ingest
