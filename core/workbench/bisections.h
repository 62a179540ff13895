#pragma once

#include "core/features/bisect/feature.h"
#include "core/workbench/workbench.h"

// The bisections that a case keeps. The last one is the one in progress.
namespace faultline {

/// Earlier bisections are kept.
void startBisection(Workbench& workbench, const Settings& settings, bisect::Hosts nodes, bisect::Hosts good,
                    bisect::Strategy strategy);

/// Makes the latest bisection of exactly these nodes the one in progress. Throws if there is none.
void resumeBisection(Workbench& workbench, const Settings& settings, bisect::Hosts nodes);

/// Takes in any new runs, then applies `change`, and saves. Throws if there is no bisection.
void changeBisection(Workbench& workbench, const Settings& settings,
                     const std::function<void(bisect::Bisection&)>& change = {});

/// How one launched test ended.
struct Launched {
    bisect::Hosts hosts;
    /// It exited with 0 within its time.
    bool succeeded = false;
    /// The file with what it printed.
    std::filesystem::path output;
};

/// Records a round as one step. A test that succeeded is judged by the nccl-tests output that it printed, if
/// any, and that output is kept in the case. Throws, recording nothing, for output that cannot be judged.
void recordLaunches(Workbench& workbench, const Settings& settings, std::span<const Launched> tests);

} // namespace faultline
