#pragma once

#include "core/features/outliers/grade.h"

// Explains a grading in words.
namespace faultline::outliers {

/// Why the subject at this index in the fleet has its category. For a pass, any caveats.
std::vector<std::string> reasonsFor(const Grading& grading, std::size_t position);

/// Whether the subject is flagged and every one of its several GPUs is low, which points at the node and not
/// at a GPU.
bool allGpusLow(const Grading& grading, std::size_t position);

/// Racks in which most nodes are low together, which points at power or cooling.
std::vector<GroupId> lowRacks(const Grading& grading);

/// Patterns in the fleet and caveats on its grading, the most important first.
std::vector<Remark> remarksOn(const Grading& grading);

/// A built-in baseline for the GPUs that the case's files name, if there is just one and it would judge some
/// test.
const catalog::Baseline* suggestedBaseline(const Result& result);

} // namespace faultline::outliers
