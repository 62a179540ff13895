#pragma once

#include "core/features/bisect/feature.h"
#include "core/features/nccl/diagnosis.h"
#include "core/features/outliers/fleet.h"
#include "core/findings/observed.h"

#include <set>

namespace faultline::nccl {

using findings::Context;
using findings::Observed;

/// What NCCL's observations rest on.
struct Results {
    DiagnosisPtr diagnosis;
    /// As it stood before the last round of runs; null if there was only one.
    DiagnosisPtr earlier;
    std::shared_ptr<const bisect::Bisections> bisections;
    /// The other tests.
    std::shared_ptr<const outliers::Fleets> fleets;
    /// The slow runs that a trunk or a switch of the fabric explains.
    std::set<RunId> ofFabric = {};
};

/// A host that only a bisection knows is added to the query's `unknownHosts`.
void observeBlame(const Context& context, const Results& results, findings::TestQuery& query, Observed& out);

} // namespace faultline::nccl
