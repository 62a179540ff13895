#pragma once

#include "core/features/blackholes/holes.h"
#include "core/present/section.h"

namespace faultline::blackholes {

/// Why black holes cannot be looked for; empty if they can.
std::string absenceOf(const Attempts& attempts);

/// "killed 20 jobs of 5 users in ...", with its illness.
std::string storyOf(const Holes& holes, const Hole& hole);
Phrase sentenceOfTie(const Holes& holes, const Doubt& doubt);
/// The evidence of the black hole's illness, and three of the jobs that it killed.
std::vector<Evidence> evidenceOf(const Holes& holes, const Hole& hole);

Table holeTable(const HolesPtr& holes, const Scope& scope);
/// The jobs, by node and time. A bar's key is its job's place in Records::jobs.
Figure jobChart(const HolesPtr& holes, const Scope& scope);
/// Each node's failed jobs, against the number expected from its users' jobs elsewhere.
Figure rateChart(const HolesPtr& holes, const Scope& scope);

/// A sentence for each of the worst black holes and ties.
std::vector<Remark> headlines(const Holes& holes, const Scope& scope);
/// The headlines, and why other nodes with many failures are not blamed.
std::vector<Remark> remarksOn(const Holes& holes, const Scope& scope);
/// One line of counts.
Section inBrief(const Holes& holes, const Scope& scope);
std::vector<Section> inspect(const Holes& holes, NodeId node);

Section describe(const HolesPtr& holes, const Scope& scope);
Value::Record toValue(const HolesPtr& holes, const Scope& scope);

} // namespace faultline::blackholes
