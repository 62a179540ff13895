#pragma once

#include "core/features/bisect/bisection.h"
#include "core/features/nccl/judge.h"

// Where a bisection meets the NCCL runs of its case.
namespace faultline::bisect {

/// One file's run on one set of nodes.
struct MatchedRun {
    /// The Outcome::run that it would have.
    std::string key;
    Hosts hosts;
    RunId id{};
    /// Absent while there is nothing to judge its speed by.
    std::optional<bool> passed;
    bool corrupted = false;

    Outcome outcome() const {
        return {.hosts = hosts, .passed = passed.value(), .run = key, .corrupted = corrupted};
    }
};

/// The runs, of the bisection's collective, whose nodes are all its own.
std::vector<MatchedRun> matchRuns(const Bisection& bisection, const nccl::Judgement& judgement,
                                  double slowPercent);

/// Takes in the runs that the case has already, and plans the first round.
void begin(Bisection& bisection, const nccl::Judgement& judgement, double slowPercent);

/// Judges its runs afresh, and takes in new ones, each as a step of its own.
void catchUp(Bisection& bisection, const nccl::Judgement& judgement, double slowPercent);

} // namespace faultline::bisect
