#pragma once

#include "core/features/fabric/judgement.h"
#include "core/features/failures/outages.h"
#include "core/features/postmortem/diagnosis.h"
#include "core/features/telemetry/readings.h"
#include "core/findings/signs.h"

// What the rest of the case adds to a job's own files.
namespace faultline::postmortem {

/// Looks at what the job's nodes logged and whether they went down, which may change the cause and the blame.
void joinLogs(Diagnosis& diagnosis, const JobOutput& job, const Attempt& attempt,
              const findings::Signs& signs);
void joinOutages(Diagnosis& diagnosis, const Attempt& attempt, const failures::Outages& outages,
                 std::span<const std::vector<failures::OutageAt>> outagesByNode);
/// Names the bad cables and switches on the way of a job's failed connections. If only one of their ends has
/// a bad cable, it is to blame.
void joinFabric(Diagnosis& diagnosis, const fabric::Judgement& judgement);
/// Tells how the sensors of the nodes where it arose differed from the job's others. It changes no answer.
void joinTelemetry(Diagnosis& diagnosis, const Attempt& attempt, const telemetry::Readings& readings);

} // namespace faultline::postmortem
