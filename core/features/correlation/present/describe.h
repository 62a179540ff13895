#pragma once

#include "core/features/correlation/correlation.h"
#include "core/present/control.h"
#include "core/present/section.h"

namespace faultline::correlation {

Term termOf(Incident::Kind kind);
/// "18 nodes, all of rack3, within 4 s: power loss."
Phrase sentenceOf(const Correlation& correlation, const Incident& incident);
/// What its nodes have in common: levels of the topology, and `job`, `user`, `server` and `cause`.
Value::Record sharedBy(const Correlation& correlation, const Incident& incident);

Remark remarkOn(const Snapshot& snapshot, const Hotspot& spot);
Remark remarkOn(const Correlation& correlation, const Incident& incident);
/// The indexes in Correlation::incidents of the `count` largest, by start.
std::vector<std::size_t> largestIncidents(const Correlation& correlation, std::size_t count);
/// The hotspots and the largest incidents, in a few sentences.
std::vector<Remark> headlines(const Correlation& correlation);
/// A sentence or two on each test: its result, or the data that it lacks. `significance` is null while it is
/// being computed.
std::vector<Remark> findings(const Correlation& correlation, const Significance* significance);
/// The rates and the tests, in a line each.
Section inBrief(const Correlation& correlation, const Significance* significance);
/// The findings, headlines and caveats of the failures and their correlation, in sentences.
Section inWords(const Correlation& correlation, const Significance* significance);

/// The slider that sets the correlation window.
std::vector<Control> controls(const Settings& settings);

Table hotspotTable(const CorrelationPtr& correlation);
/// Row n is `incidents[n]`.
Table incidentTable(const CorrelationPtr& correlation);
Table suspectTable(const Significance& significance);

/// With at most `mostRows` incidents listed, the largest ones.
Section describe(const Significance& significance, std::size_t mostRows);
Value::Record toValue(const Significance& significance);

/// The hotspots and the incidents that a node or a group is part of. Empty if there are none.
std::vector<Section> inspect(const Correlation& correlation, Ref subject);

} // namespace faultline::correlation
