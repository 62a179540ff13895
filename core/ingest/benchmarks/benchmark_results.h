#pragma once

#include "core/ingest/checks/transcript.h"

#include <map>
#include <set>

namespace faultline::ingest {

/// Collects the results of one benchmark in a transcript. Its measured values become readings. Whether it ran
/// to its end with correct results becomes a check.
class BenchmarkResults {
public:
    BenchmarkResults(const Transcript& transcript, std::string_view tool, std::string_view illness)
        : transcript_(&transcript), tool_(tool), illness_(illness), node_(transcript.node) {}

    /// Sets the node of later results to the host that the output names. `--host` and pdsh-style host labels
    /// override that name; a host in the file's path does not.
    void setPrintedHost(std::string_view host);
    /// Sets the node unconditionally, for a run on several nodes. Empty means the transcript's node.
    void setHost(std::string_view host);
    void setTime(std::optional<Time> time) { time_ = time; }

    void addReading(LineNumber line, const Metric& metric, double value, const Gpu& gpu = {});
    void addPass(LineNumber line, std::string_view detail, const Part& part = {});
    void addWrongResults(LineNumber line, std::string_view detail, const Part& part = {});
    /// Adds an incomplete check, or a failed one if `cause` quotes a CUDA error that shows a node's fault.
    void addUnfinished(LineNumber line, std::string_view cause, const Part& part = {});

    /// Adds the last pass of each part that never failed. Intermittent wrong results are still a fault.
    void finish();

private:
    CheckResult resultOf(LineNumber line, std::string_view detail, const Part& part) const;
    void add(const CheckResult& result) const;

    const Transcript* transcript_;
    std::string_view tool_;
    std::string_view illness_;
    NodeId node_;
    std::optional<Time> time_;
    std::map<std::pair<NodeId, Part>, CheckResult> passes_;
    std::set<std::pair<NodeId, Part>> failed_;
};

} // namespace faultline::ingest
