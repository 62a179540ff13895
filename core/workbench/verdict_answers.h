#pragma once

#include "core/features/verdicts/comparison.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// An open case's verdicts. Each rests on all the nodes, and on all the time that the question judges. The
/// question's scope only narrows which are listed.
class VerdictAnswers {
public:
    explicit VerdictAnswers(Workbench& workbench) : workbench_(&workbench) {}

    /// `graded` spares grading the tests again, where the caller has them for just this question.
    verdicts::VerdictsPtr decide(const Request& request, const outliers::Result* graded = nullptr);
    /// Without the outages and the sensors, which a long log may keep waiting.
    verdicts::VerdictsPtr decideSoon(const Request& request);
    /// The verdicts as of just before `split`, against those of all the evidence.
    verdicts::ComparisonPtr compareRounds(const Request& request, Time split);

private:
    verdicts::Grounds groundsOf(const Request& request, const outliers::Result* graded, bool waits);
    nccl::DiagnosisPtr earlierNccl(const Request& whole);

    Workbench* workbench_;
    Memo<verdicts::ServiceInputs, std::shared_ptr<const verdicts::ServiceRecord>> service_;
    Memo<std::pair<std::shared_ptr<const verdicts::ServiceRecord>, outliers::Fleets>,
         std::shared_ptr<const verdicts::TestsHad>>
        tests_;
    Memo<nccl::DiagnosisPtr, nccl::DiagnosisPtr> earlierNccl_;
};

/// That of a case with no logs and no records of outages.
correlation::CorrelationPtr noCorrelation();

} // namespace faultline
