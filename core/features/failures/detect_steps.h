#pragma once

#include "core/features/failures/outages_by_node.h"

// The later steps of detect(), in order.
namespace faultline::failures {

/// Joins each record, report and lost job to the outage that another source saw, or else adds an outage for
/// it.
void addRecords(Outages& outages, const Settings& settings);
void addLostJobs(Outages& outages, OutagesByNode& known);
/// Finds the time that the case covers, each node's part of it, and the outages that start outside that.
void findSpan(Outages& outages);
/// A node that the scheduler never took back is out until its next sign of life, or until the span ends.
void endOpenRecords(Outages& outages);
void applyMarks(Outages& outages, const Settings& settings);
/// Finds the site and the groups that went down at once, and the shutdowns that were one maintenance.
void findSimultaneous(Outages& outages);
void findCascades(Outages& outages);
/// Remarks on jobs and node states whose clock seems to be in another zone than the logs'.
void checkSchedulerClock(Outages& outages);

/// The outage that a pause is, once something shows it to be one.
Outage outageIn(const Activity& activity, const Pause& pause);
/// Adds the event, and gives its outages their class and reason unless the engineer has.
void addEvent(Outages& outages, SharedEvent event, OutageClass kind);
/// Whether it may yet join an event.
bool isUnexplained(const Outage& outage);

} // namespace faultline::failures
