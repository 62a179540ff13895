#pragma once

#include "core/features/fabric/slow_runs.h"
#include "core/findings/observed.h"

namespace faultline::fabric {

/// A host's bad cable is a fault of that host. A trunk's or a switch's is of none.
findings::Observed observeCables(const findings::ContextPtr& context, const JudgementPtr& judgement);
/// A sound cable closes the fault that an earlier case had of it.
std::vector<findings::Observation> passesOf(const Judgement& judgement, const findings::Context& context,
                                            const findings::TestQuery& query);
/// Of the trunks, the switches and the fabric as a whole. The verdicts tell of the hosts' cables.
std::vector<findings::Finding> findingsOf(const Diagnosis& diagnosis);

} // namespace faultline::fabric
