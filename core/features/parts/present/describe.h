#pragma once

#include "core/features/fabric/slow_runs.h"
#include "core/features/parts/parts.h"
#include "core/features/work_list.h"

namespace faultline::parts {

/// The cards that have been in one of the scope's nodes, those with faults first.
std::vector<CardAt> shownOf(const Parts& parts, const Scope& scope);

Remark conclusionOf(const Parts& parts, std::span<const CardAt> shown);
Tally tallyOf(const Parts& parts, std::span<const CardAt> shown);
/// The conclusion, the bad slots, and the cards that cannot be told apart.
Section summaryOf(const Parts& parts, std::span<const CardAt> shown);
/// The versions that slow or failing nodes share, and the tests in which the whole fleet has slowed.
std::vector<Remark> coincidencesOf(const Parts& parts);
std::vector<Section> describe(const PartsPtr& parts, const Scope& scope, std::size_t mostListed);
/// Those that the verdicts do not tell already.
std::vector<findings::Finding> findingsOf(const Parts& parts, const verdicts::Verdicts& verdicts);
Value::Record toValue(const PartsPtr& parts, std::span<const CardAt> shown, const Scope& scope);

Table cardTable(const PartsPtr& parts, std::vector<CardAt> cards);
/// A row for each value of each attribute and model, those that differ first.
Table versionTable(const PartsPtr& parts, const Scope& scope);
Table changeTable(const PartsPtr& parts, const Scope& scope);
/// Each value of each source, for SQL.
Table attributeTable(const std::shared_ptr<const Snapshot>& snapshot);

std::vector<WorkItem> workOf(const Parts& parts, const Scope& scope);
/// With that of the cables and switches, in order.
std::vector<WorkItem> allWorkOf(const Parts& parts, const fabric::Diagnosis& fabric, const Scope& scope);

// A card's life.
/// Its results in tests, wherever it sat.
Table resultsOf(const Parts& parts, CardAt card);
Section describeCard(const Parts& parts, CardAt card);
Figure lifeFigure(const Parts& parts, CardAt card);
/// For a node's inspector: the cards that have had a fault or have moved. Empty if there is none.
std::vector<Section> describeCardsOf(const Parts& parts, NodeId node);

/// "gpu03 GPU 0000:2a:00, 2026-03-02 to 2026-03-05".
Phrase textOfStay(const findings::Stay& stay, const Snapshot& snapshot);
/// Why its serial is not its own; empty if it is.
std::string doubtOf(const findings::Card& card);

} // namespace faultline::parts
