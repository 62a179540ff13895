#pragma once

#include "core/cluster/check_result.h"
#include "core/cluster/downtime.h"
#include "core/cluster/gpu.h"
#include "core/cluster/job.h"
#include "core/cluster/log_records.h"
#include "core/cluster/measurement.h"
#include "core/cluster/nccl_run.h"
#include "core/cluster/telemetry_records.h"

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

    std::vector<Measurements> measurements;
    std::vector<Expectation> expectations;
    std::vector<NcclRun> ncclRuns;
    std::vector<Placement> placements;
    std::vector<LogFile> logs;
    std::vector<Alias> aliases;
    std::vector<Job> jobs;
    std::vector<Downtime> downtimes;
    std::vector<CheckResult> checks;
    TelemetryRecords telemetry;

    /// Calls `visit` with every NodeId in the records.
    template <typename Visitor>
    void forEachNode(Visitor visit) {
        const auto each = [&](auto& items) {
            for (auto& item : items) {
                visit(item.node);
            }
        };
        for (auto& series : measurements) {
            each(series.readings);
        }
        for (auto& run : ncclRuns) {
            each(run.devices);
            each(run.failures);
        }
        each(placements);
        for (auto& log : logs) {
            for (auto& node : log.hosts) {
                if (node != noNode) {
                    visit(node);
                }
            }
        }
        for (auto& job : jobs) {
            for (auto& node : job.nodes) {
                visit(node);
            }
        }
        each(downtimes);
        for (auto& result : checks) {
            if (result.node != noNode) {
                visit(result.node);
            }
        }
        each(telemetry.sensors);
    }
};

} // namespace faultline
