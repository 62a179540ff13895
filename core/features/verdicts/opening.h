// What a case opens with: its verdicts or, where those say little, the evidence that it has.
#pragma once

#include "core/features/topology/pattern_offer.h"
#include "core/features/verdicts/verdicts.h"

namespace faultline::verdicts {

struct Opening {
    struct Count {
        Fact fact;
        /// Absent for a count of evidence, which the first finding shows.
        std::optional<NodeAction> action;
    };

    /// The kind of evidence that leads. Absent where the verdicts do.
    std::optional<Term> lead;
    std::vector<Count> counts;
    /// Where evidence leads, the first sums it up.
    std::vector<Finding> findings;
    /// Absent where the verdicts' map fits best.
    std::optional<Figure> figure;
    std::optional<topology::PatternOffer> offer;

    Tally tally() const;
};

/// Evidence leads where most nodes have no verdict, or where the case has only one kind and that is no test.
Opening openingOf(const Verdicts& verdicts);

/// `lead`, `counts`, `findings` and `suggested_pattern`.
Value toValue(const Opening& opening);

} // namespace faultline::verdicts
