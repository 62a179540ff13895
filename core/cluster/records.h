#pragma once

#include "core/cluster/attributes.h"
#include "core/cluster/check_result.h"
#include "core/cluster/downtime.h"
#include "core/cluster/fabric_records.h"
#include "core/cluster/gpu.h"
#include "core/cluster/job.h"
#include "core/cluster/job_output.h"
#include "core/cluster/kubernetes_records.h"
#include "core/cluster/log_records.h"
#include "core/cluster/measurement.h"
#include "core/cluster/nccl_run.h"
#include "core/cluster/telemetry_records.h"

#include <algorithm>
#include <string>
#include <vector>

namespace faultline {

/// The level that ClusterUUID listings fill. It is called "rack" where no other source has that level.
inline constexpr std::string_view nvlinkLevel = "nvlink_domain";

/// A node's place at one level of the topology.
struct Placement {
    NodeId node{};
    std::string level;
    /// Empty when the source knows the node but not its place.
    std::string group;
    Evidence evidence;
};

/// What was read from one source, or from all those of a case.
struct Records {
    /// Indexed by NodeId: hosts as they were spelt or, in a snapshot, one name for each node.
    std::vector<std::string> hosts;
    /// Indexed by GpuId.
    std::vector<Gpu> gpus = {Gpu{}};
    /// Indexed by TextId, in no order: equal ids are equal texts, and no more.
    std::vector<std::string> texts = {""};

    std::vector<Measurements> measurements;
    std::vector<Expectation> expectations;
    std::vector<NcclRun> ncclRuns;
    std::vector<Placement> placements;
    std::vector<LogFile> logs;
    std::vector<Alias> aliases;
    std::vector<Job> jobs;
    std::vector<Downtime> downtimes;
    std::vector<CheckResult> checks;
    std::vector<OutputFile> outputs;
    std::vector<RankPlace> rankPlaces;
    std::vector<RankDump> dumps;
    std::vector<RasFinding> ras;
    std::vector<KubernetesNode> kubernetesNodes;
    std::vector<Pod> pods;
    TelemetryRecords telemetry;
    /// A snapshot holds them from the oldest to the newest.
    std::vector<Attributes> attributes;
    std::vector<FabricListing> fabric;

    const std::string& text(TextId id) const { return texts[indexOf(id)]; }

    /// In a snapshot: whether any log is a machine's, and not a job's.
    bool hasSystemLogs() const { return !std::ranges::all_of(logs, &LogFile::isJobOutput); }
};

/// Calls `visit` with each list of records, except the logs and the telemetry, whose bulk is packed.
/// The store, the count of a source's records and the merging of hosts all follow from this.
template <typename AnyRecords, typename Visitor>
void forEachPlainList(AnyRecords& records, Visitor visit) {
    const auto each = [&](auto&... lists) {
        constexpr auto others = sizeof(decltype(Records::hosts)) + sizeof(decltype(Records::gpus)) +
                                sizeof(decltype(Records::texts)) + sizeof(decltype(Records::logs)) +
                                sizeof(TelemetryRecords);
        static_assert((sizeof(decltype(lists)) + ... + others) == sizeof(Records),
                      "name each list of Records below");
        (visit(lists), ...);
    };
    each(records.measurements, records.ncclRuns, records.expectations, records.placements, records.aliases,
         records.jobs, records.downtimes, records.checks, records.outputs, records.rankPlaces, records.dumps,
         records.ras, records.kubernetesNodes, records.pods, records.attributes, records.fabric);
}

} // namespace faultline
