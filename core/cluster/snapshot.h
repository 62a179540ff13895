#pragma once

#include "core/base/phrase.h"
#include "core/base/value.h"
#include "core/cluster/job_files.h"
#include "core/cluster/node_names.h"
#include "core/cluster/quote.h"
#include "core/cluster/records.h"
#include "core/cluster/settings.h"
#include "core/cluster/source.h"
#include "core/cluster/text_chunk.h"
#include "core/cluster/topology.h"

#include <functional>
#include <unordered_map>

namespace faultline {

/// Everything that a case holds at one moment, ready for analysis. It never changes, so threads share it.
/// Its order follows from its content alone, not from the order of the imports.
class Snapshot {
public:
    using TextReader = std::function<std::shared_ptr<const TextChunk>(Evidence)>;

    Snapshot() = default;
    Snapshot(std::vector<Source> sources, Records records, const Settings& settings,
             TextReader readText = {});
    // Its job files point into its records.
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    Snapshot(Snapshot&&) = default;
    Snapshot& operator=(Snapshot&&) = default;
    ~Snapshot() = default;

    const std::vector<Source>& sources() const { return sources_; }
    const Source& source(SourceId id) const { return sources_[sourceOrder_.at(id)]; }
    const Records& records() const { return records_; }
    /// The jobs that left output or dumps, in the order of their files.
    const std::vector<JobFiles>& jobFiles() const { return jobFiles_; }
    const Topology& topology() const { return topology_; }
    /// What the user should know of the case as a whole, such as a fabric fault.
    const std::vector<Remark>& remarks() const { return remarks_; }

    std::size_t nodeCount() const { return records_.hosts.size(); }
    const std::string& name(NodeId node) const { return records_.hosts[indexOf(node)]; }
    /// A node's or a group's name; for a run, its place in its file.
    std::string name(Ref ref) const;
    Host host(NodeId node) const { return {name(node)}; }
    std::vector<std::string> names(std::span<const NodeId> nodes) const;
    /// The names of a node, or of the nodes of a group or a run.
    std::vector<std::string> hostsOf(Ref ref) const;
    /// "n1, n2 and 5 more".
    Phrase list(std::span<const NodeId> nodes, std::size_t limit = 4) const;
    std::optional<NodeId> findNode(std::string_view spelling) const { return names_.find(spelling); }
    const Gpu& gpu(GpuId id) const { return records_.gpus[indexOf(id)]; }
    const std::string& text(TextId id) const { return records_.text(id); }
    const NcclRun& run(RunId id) const { return records_.ncclRuns[indexOf(id)]; }

    bool simulated() const;
    /// Whether commands for its nodes are Kubernetes's, and not Slurm's.
    bool runsKubernetes() const { return runsKubernetes_; }
    /// A node's name as those commands take it. Kubernetes may know it by its full name only.
    std::string nameForScheduler(std::string_view host) const;

    /// The stored text around a line; null past the end, or if the source was not kept.
    std::shared_ptr<const TextChunk> textAt(Evidence place) const {
        return readText_ ? readText_(place) : nullptr;
    }
    /// Without its line end. Empty if the source has no such line.
    std::string lineAt(Evidence evidence) const;
    /// The line or, where a record of indented JSON starts there, that record on one line.
    Quote quote(Evidence evidence) const;
    /// `{source, line, text}`, for JSON. For many lines of logs, use Citations.
    Value cite(Evidence evidence) const { return cite(evidence, lineAt(evidence)); }
    Value cite(Evidence evidence, const std::string& line) const;

private:
    void sortRecords();
    void buildTopology(const Settings& settings);

    std::vector<Source> sources_;
    std::unordered_map<SourceId, std::size_t> sourceOrder_;
    Records records_;
    std::vector<JobFiles> jobFiles_;
    NodeNames names_;
    Topology topology_;
    std::vector<Remark> remarks_;
    TextReader readText_;
    bool runsKubernetes_ = false;
};

} // namespace faultline
