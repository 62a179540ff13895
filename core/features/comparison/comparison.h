#pragma once

#include "core/features/outliers/grade.h"
#include "core/features/verdicts/verdicts.h"
#include "core/present/section.h"

// Before and after: whether a repair worked.
namespace faultline::comparison {

using verdicts::Verdict;
using verdicts::VerdictsPtr;

/// When each round of tests and checks began, in order.
std::vector<Time> roundsOf(const Snapshot& snapshot);

struct Comparison {
    enum class Change : std::uint8_t { stillBad, newlyBad, notRetested, repaired };
    /// A node that was to be drained or retested on either side. Nodes are matched by name.
    struct Row {
        Change change = Change::stillBad;
        /// Null where that side lacks the node.
        const Verdict* before = nullptr;
        const Verdict* after = nullptr;
    };
    VerdictsPtr before;
    VerdictsPtr after;
    /// Absent where the sides are two cases.
    std::optional<Time> split;
    std::vector<Row> rows;
    std::shared_ptr<const outliers::Result> gradesBefore;
    std::shared_ptr<const outliers::Result> gradesAfter;
};
using ComparisonPtr = std::shared_ptr<const Comparison>;

/// A node is repaired only if the later evidence closes every fault for which it was bad. Overrules do not
/// count. With `split`, `after` is all of a case and `before` is that case as of then.
Comparison compare(VerdictsPtr before, VerdictsPtr after, std::optional<Time> split = {});

/// A row stands for its node on the side `shown`.
Table changeTable(const ComparisonPtr& comparison, const VerdictsPtr& shown = nullptr);
Tally tallyOf(const Comparison& comparison);
Section describe(const ComparisonPtr& comparison, std::string title);

} // namespace faultline::comparison
