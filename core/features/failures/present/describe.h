#pragma once

#include "core/features/failures/reliability.h"
#include "core/findings/observed.h"
#include "core/present/control.h"
#include "core/present/section.h"

namespace faultline::failures {

/// The likely cause, in a few words. Empty if nothing shows one.
Phrase causeOf(const Outages& outages, const Outage& outage);
/// The lines that show the outage: its cause, the node's last lines, its boot, and its records.
std::vector<Evidence> evidenceOf(const Outages& outages, const Outage& outage);

/// What to import when there is nothing to find outages in; empty if there is something.
std::string absenceOf(const Outages& outages);
/// The count, the site-wide outages, the gaps in collection and the repeat offenders, in a few sentences.
std::vector<Remark> headlines(const Reliability& reliability);
/// The same, each with the nodes that it is about.
std::vector<findings::Finding> findingsOn(const Reliability& reliability);
/// What could not be judged, and what was left out.
std::vector<Remark> caveats(const Reliability& reliability);
Tally classTally(const Reliability& reliability);
Facts rates(const Reliability& reliability);
/// The sliders of the silence threshold.
std::vector<Control> controls(const Settings& settings);

/// For a table whose last column is a p or a q: people see "<0.001" where it would round to nothing.
Table withSmallChances(Table table);
/// Row n is the outage `shown[n]`.
Table outageTable(const ReliabilityPtr& reliability);
Table repeaterTable(const ReliabilityPtr& reliability);
Table causeTable(const Reliability& reliability);

/// With at most `mostRows` outages listed. Empty if there is nothing to find outages in.
std::vector<Section> describe(const ReliabilityPtr& reliability, std::size_t mostRows);
Value::Record toValue(const ReliabilityPtr& reliability);

/// One outage, with its lines.
Section inspect(const Outages& outages, const Outage& outage);
/// The outages of a node, or of a group's nodes. Empty if there were none.
std::vector<Section> inspect(const ReliabilityPtr& reliability, Ref subject);

} // namespace faultline::failures
