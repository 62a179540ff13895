#pragma once

#include "core/features/fabric/judgement.h"
#include "core/features/nccl/diagnosis.h"

#include <set>

namespace faultline::fabric {

/// A judgement of the fabric, with what NCCL's failing runs add to it.
struct Diagnosis {
    Judgement judgement;
    /// The failing runs that a trunk or a switch explains, so that they accuse no host.
    std::set<RunId> explained = {};
    /// One sentence for each thing that failing runs share.
    std::vector<Remark> shared = {};

    const Fabric& fabric() const { return *judgement.fabric; }
    const Snapshot& snapshot() const { return *judgement.fabric->snapshot; }
};
using DiagnosisPtr = std::shared_ptr<const Diagnosis>;

/// `runs` is null if the case has none.
Diagnosis joinRuns(const JudgementPtr& judgement, const nccl::DiagnosisPtr& runs);

} // namespace faultline::fabric
