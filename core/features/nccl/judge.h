#pragma once

#include "core/cluster/scope.h"
#include "core/features/nccl/run_class.h"

namespace faultline::nccl {

/// Worst first.
enum class Status : std::uint8_t { wrong, slow, incomplete, ok };
Term termOf(Status status);

/// "937 GB/s", "11.6 GB/s".
std::string displayBusbw(double busbw);

/// The runs of one class, and the speed that they must reach.
struct Cohort {
    RunClass runClass;
    std::vector<RunId> runs;
    /// The busbw of a healthy run: the expected value, or else the upper quartile of these runs.
    std::optional<double> reference;
    /// A run below this is slow. Absent where one run has nothing to be compared with.
    std::optional<double> slowLine;
    bool byBaseline = false;
};

struct JudgedRun {
    RunId id{};
    std::vector<NodeId> nodes;
    std::size_t cohort = 0;
    Status status = Status::ok;
    /// Absent for a run that did not finish.
    std::optional<double> busbw;
    /// The line that shows its status.
    Evidence evidence;
    /// False if the run proves nothing: it has one rank, no host names, or nothing to be compared with.
    bool counts = true;

    bool fails() const { return counts && status != Status::ok; }
    bool passes() const { return counts && status == Status::ok; }
    /// Nothing went wrong in it, and yet it is no pass.
    bool isUnjudged() const { return !counts && status == Status::ok; }
};

/// Every run of the case within a time range, each with its status.
struct Judgement {
    std::shared_ptr<const Snapshot> snapshot;
    std::vector<Cohort> cohorts;
    /// In the order of their ids.
    std::vector<JudgedRun> runs;

    const JudgedRun* find(RunId id) const;
    const RunClass& classOf(const JudgedRun& run) const { return cohorts[run.cohort].runClass; }
    /// The run's busbw as a share of its cohort's reference.
    std::optional<double> shareOf(const JudgedRun& run) const;
};

/// Only the scope's time range applies: a node is judged with all its partners, selected or not.
Judgement judge(std::shared_ptr<const Snapshot> snapshot, const Scope& scope, const Settings& settings);

} // namespace faultline::nccl
