#pragma once

#include "core/features/verdicts/grounds.h"

#include <set>

// Each of these turns one kind of evidence into observations. None decides what a node's faults come to.
namespace faultline::verdicts {

void observeLogs(const ServiceRecord& service, Observed& out);
void observeFloods(const ServiceRecord& service, Observed& out);
void observeChecks(const ServiceRecord& service, Observed& out);
/// Which GPU is in which slot. It comes last, since a worn-out GPU takes its faults with it to another node.
void observeGpus(const ServiceRecord& service, Observed& out);
void observeBlackHoles(const ServiceRecord& service, Observed& out);
void observeOutages(const ServiceRecord& service, Observed& out);
void observeDrains(const ServiceRecord& service, Observed& out);
/// States that the scheduler lists without a time.
void observeNodeStates(const ServiceRecord& service, Observed& out);
void observeSensors(const ServiceRecord& service, Observed& out);

/// Passes are given only where they could close something: for a node's own failures in that test, and for
/// the nodes that `hasOtherFaults`.
void observeTests(const Grounds& grounds, const std::vector<bool>& hasOtherFaults, Observed& out);
/// A host that only a bisection knows is added to `strangers`, and numbered after the snapshot's nodes.
void observeNccl(const Grounds& grounds, const std::vector<bool>& hasOtherFaults,
                 std::vector<std::string>& strangers, Observed& out);

/// dmesg works its dates out from the uptime, and can be hours off. For each such file that another log of
/// its node shows to be wrong, this gives what to add to its times.
std::map<SourceId, Duration> dmesgDrifts(const ServiceRecord& service, std::vector<Finding>& findings);

/// The lines of faults that have no date, as in plain dmesg, and that stand in another log with one.
std::set<LogRow> undatedCopies(const health::Signs& signs);

/// An outage that was planned, or that came from outside, is no fault of a node that is back.
bool isExcused(const failures::Outage& outage);

/// Whether so many of the like nodes that ran a check failed it alike that the cause is not their own.
bool isCommonCause(const ServiceRecord& service, std::size_t failing, std::size_t tested);

} // namespace faultline::verdicts
