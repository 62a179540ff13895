#pragma once

#include "core/features/outliers/grade.h"

// A grading in words.
namespace faultline::outliers {

/// Why the subject at this position in the fleet has its category; for a pass, what it is worth.
std::vector<std::string> reasonsFor(const Grading& grading, std::size_t position);

/// Whether the subject is flagged and every one of its several GPUs is low, which points at the node and not
/// at a GPU.
bool allGpusLow(const Grading& grading, std::size_t position);

/// Racks in which most nodes are low together, which points at power or cooling.
std::vector<GroupId> lowRacks(const Grading& grading);

/// Patterns in the fleet and limits of the judgement, the most important first.
std::vector<Remark> remarksOn(const Grading& grading);

/// A built-in baseline for the GPUs that the case's files name, if there is just one and it would judge some
/// test.
const catalog::Baseline* suggestedBaseline(const Result& result);

} // namespace faultline::outliers
