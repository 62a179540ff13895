#pragma once

#include "core/cluster/scope.h"
#include "core/cluster/snapshot.h"
#include "core/features/nccl/run_class.h"
#include "core/stats/chance_flags.h"
#include "core/stats/summary.h"

#include <memory>

namespace faultline::outliers {

/// The fewest subjects for which z is computed.
inline constexpr std::size_t leastForZ = 10;

/// The state of a subject's readings, worst first. Only `measured` subjects count in the statistics.
enum class Condition : std::uint8_t {
    /// A GPU reads 0.
    dead,
    /// NCCL computed wrong values.
    wrong,
    failed,
    notMeasured,
    measured
};

struct GpuResult {
    GpuId gpu = GpuId::none;
    std::optional<double> value;
    Evidence evidence;
};

/// One run of a test on a subject.
struct PastRun {
    std::optional<Time> time;
    /// The value of its worst GPU.
    std::optional<double> value;
    Evidence evidence;
    GpuId gpu = GpuId::none;
    /// Each of the subject's GPUs has a value in this run.
    bool whole = true;
    /// A later run is known, so it has no part in the subject's value.
    bool superseded = false;
    /// Its value, moved by as much as the fleet's median has moved since. Absent if too few peers ran then.
    std::optional<double> amongPeers = {};
};

/// A node, a GPU, a rack or a set of nodes, with its result in one test.
struct Subject {
    Phrase name;
    Ref ref;
    std::optional<GroupId> rack;
    /// The nodes that took part, in order, where the subject is more than one.
    std::vector<NodeId> members;
    Condition condition = Condition::measured;
    /// The value of its worst GPU. For a test that passes or fails, 0 is a pass.
    std::optional<double> value;
    /// The sign is flipped where high is bad, so that negative always means worse.
    std::optional<double> z;
    std::optional<double> modifiedZ;
    std::vector<GpuResult> gpus;
    /// Oldest first.
    std::vector<PastRun> runs;
    /// The line, the time and the GPU that `value` comes from.
    Evidence evidence;
    std::optional<Time> time;
    GpuId gpu = GpuId::none;

    void take(const PastRun& run) {
        value = run.value;
        evidence = run.evidence;
        time = run.time;
        gpu = run.gpu;
    }
};

/// Like subjects in one test, scored against each other. It depends on no threshold.
struct Fleet {
    std::shared_ptr<const Snapshot> snapshot;
    /// Unique in the case. It is the TEST in the keys of settings and baselines.
    std::string id;
    Metric metric;
    /// What sets it apart from other fleets of its metric; often empty.
    std::string variant;
    /// "node", "GPU", "rack", "pair" or "group".
    std::string noun = "node";
    /// 1 where high is good, -1 where it is bad.
    double sign = 1;
    /// Its metric has other fleets, on other hardware.
    bool hasSiblings = false;
    std::optional<nccl::RunClass> runClass;
    /// The number of NCCL runs of pairs and of parts of a rack, which are in no fleet.
    std::size_t runsLeftOut = 0;
    /// The most nodes in one subject.
    std::size_t span = 1;

    /// Worst first.
    std::vector<Subject> subjects;
    /// By NodeId.
    std::vector<bool> inScope;
    /// The nodes or racks in scope that have no result in this test.
    std::vector<Ref> untested;
    std::optional<stats::Summary> summary;
    /// The summary of single GPUs' values, where subjects have several.
    std::optional<stats::Summary> gpuSummary;
    std::shared_ptr<const stats::ChanceFlags> chance;
    /// Thresholds that hardly any healthy subject of the whole case passes by chance: the first in one run,
    /// the second in two consecutive runs.
    std::optional<double> unlikelyOnce;
    std::optional<double> unlikelyTwice;

    bool isOutcome() const { return metric.kind == Metric::Kind::outcome; }
    /// For rates of arithmetic, 0 means a GPU that is missing or dead.
    bool zeroIsDead() const;
    /// Whether the metric counts errors, and does not measure a speed.
    bool countsErrors() const;
    bool isWorse(double value, double line) const { return sign * value < sign * line; }
    /// "GEMM", or the metric's name.
    std::string testName() const;
    /// testName(), followed by the variant.
    std::string title() const;
    int decimals() const;
    /// "1,852.3 TFlops"
    std::string quantity(double value) const;
};

using Fleets = std::vector<std::shared_ptr<const Fleet>>;

/// Every fleet of the case: GEMM, NCCL and thermal first, then other metrics by name.
Fleets formFleets(const std::shared_ptr<const Snapshot>& snapshot, const Scope& scope,
                  const Settings& settings);

} // namespace faultline::outliers
