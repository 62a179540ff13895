#pragma once

#include "core/features/outliers/grade.h"
#include "core/present/section.h"

namespace faultline::outliers {

/// Every subject, worst first.
Table subjectTable(const GradingPtr& test);
/// The subjects of all tests in one table, for CSV.
Table subjectTable(const Result& result);
/// A row for each flagged node and a column for each GPU; no rows if there are none.
Table flaggedGpuTable(const GradingPtr& test);
/// A row for each test, with its counts.
Table testTable(const Result& result);

/// The count in each category, and the number of peer flags expected by chance.
Tally tallyOf(const Grading& test);
/// The key of a column of subjectTable(), and its values in the rows that one card of the tally counts.
std::pair<std::string, std::vector<std::string>> rowsCountedBy(int card);
inline constexpr int notTestedCard = 3;

/// The statistics and the remarks, without a title.
Section overviewOf(const Grading& test);
std::vector<Fact> statisticsOf(const Fleet& fleet);
std::vector<Fact> thresholdFacts(const Grading& test);

/// The `tests` of the JSON output.
Value toValue(const Result& result);

} // namespace faultline::outliers
