#pragma once

#include "core/cluster/job.h"

namespace faultline::ingest::slurm {

/// Finds jobs whose work failed although their script exited with 0, as one does that continues after srun
/// fails.
class JobSteps {
public:
    struct Step {
        /// As Slurm prints it, perhaps with "by" and a user.
        std::string_view state;
        std::optional<Time> end;
        std::optional<int> exitCode;
        std::optional<int> signal;
    };

    /// Whether srun started it: "4711.0" or "4711.0+1", but not "4711.batch".
    static bool isWork(std::string_view stepId);

    void add(const Step& step);
    /// Gives a COMPLETED job whose work failed the failed step's exit status, in place of its script's 0.
    void markDeath(Job& job) const;

private:
    struct Death {
        std::optional<Time> end;
        int exitCode = 0;
        int signal = 0;
    };

    std::optional<Death> death_;
    /// Slurm also kills the steps that a script leaves running, so this counts only if none completed.
    std::optional<Death> killed_;
    bool anyCompleted_ = false;
    std::optional<Time> lastCompletion_;
};

/// Detects failed work from DerivedExitCode, the highest status of a job's steps. That does not say which
/// step failed, so it counts only for a job too short for a later step to have done the work.
void markDeathByDerivedExitCode(std::string_view cell, Job& job);

} // namespace faultline::ingest::slurm
