#pragma once

#include "core/features/failures/outages_by_node.h"

// The later steps of detect(), in order.
namespace faultline::failures {

/// Attaches each record, report and lost job to the outage that it is about, or adds an outage for it.
void addRecords(Outages& outages, const Settings& settings);
void addLostJobs(Outages& outages, OutagesByNode& known);
/// Finds the time that the case covers, each node's watched time, and the outages that start outside it.
void findSpan(Outages& outages);
/// Ends each outage that the scheduler never closed, at the node's next sign of life or the span's end.
void endOpenRecords(Outages& outages);
void applyMarks(Outages& outages, const Settings& settings);
/// Finds the outages of the whole site or a whole group, and shutdowns that were one maintenance.
void findSimultaneous(Outages& outages);
void findCascades(Outages& outages);
/// Adds a remark if jobs or node states seem to be in another time zone than the logs.
void checkSchedulerClock(Outages& outages);

/// Makes an outage of a pause. The caller has decided that it is one.
Outage outageIn(const Activity& activity, const Pause& pause);
/// Adds the event, and sets its outages' reason, and their class unless the user has overruled that.
void addEvent(Outages& outages, SharedEvent event, OutageClass kind);
/// Whether the outage can still be made part of a SharedEvent.
bool isUnexplained(const Outage& outage);

} // namespace faultline::failures
