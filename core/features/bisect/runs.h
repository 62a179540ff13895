#pragma once

#include "core/features/bisect/bisection.h"
#include "core/features/nccl/judge.h"

// Matches the NCCL runs of a case to the tests of a bisection.
namespace faultline::bisect {

/// One file's run on one set of nodes.
struct MatchedRun {
    /// Its identity, as stored in Outcome::run.
    std::string key;
    Hosts hosts;
    RunId id{};
    /// Absent until there is a baseline or another run to judge its speed by.
    std::optional<bool> passed;
    bool corrupted = false;

    Outcome outcome() const {
        return {.hosts = hosts, .passed = passed.value(), .run = key, .corrupted = corrupted};
    }
};

/// The runs of the bisection's collective whose nodes are all in the bisection.
std::vector<MatchedRun> matchRuns(const Bisection& bisection, const nccl::Judgement& judgement,
                                  double slowPercent);

/// Adds the runs that the case already has, and plans the first round.
void begin(Bisection& bisection, const nccl::Judgement& judgement, double slowPercent);

/// Judges the bisection's runs again, and adds each new run as a step of its own.
void catchUp(Bisection& bisection, const nccl::Judgement& judgement, double slowPercent);

} // namespace faultline::bisect
