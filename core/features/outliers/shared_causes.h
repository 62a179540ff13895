#pragma once

#include "core/features/outliers/observe.h"

namespace faultline::outliers {

/// Sets of nodes whose results in one test are bad together: the whole fleet, or racks.
class SharedCauses {
public:
    SharedCauses(const Context& context, const Grading& test);

    /// For a subject with a bad result. One that is clearly worse than the rest of its set has a fault of its
    /// own.
    bool explains(const Subject& subject);
    /// Adds a finding for each set that explained some subject.
    void tell(std::vector<findings::Finding>& findings) const;

private:
    struct Set {
        double median = 0;
        bool explainedAny = false;
    };

    const Grading* test_;
    /// Most nodes failed the test, or did not finish it, in this way.
    std::optional<Condition> commonCondition_;
    std::size_t inCommonCondition_ = 0;
    std::optional<Set> fleet_;
    std::map<GroupId, Set> racks_;
};

} // namespace faultline::outliers
