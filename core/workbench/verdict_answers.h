#pragma once

#include "core/features/verdicts/comparison.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// An open case's verdicts. Each rests on all the nodes, and on all the time that the question judges. The
/// question's scope only narrows which are listed.
class VerdictAnswers {
public:
    explicit VerdictAnswers(Inquiry& inquiry) : inquiry_(&inquiry) {}

    /// `graded` spares grading the tests again, where the caller has them for just this question.
    verdicts::Decided decide(const Question& question, const outliers::Result* graded = nullptr);
    /// Without the outages and the sensors, which a long log may keep waiting.
    verdicts::Decided decideSoon(const Question& question);
    /// The verdicts as of just before `split`, against those of all the evidence.
    verdicts::Compared compareRounds(const Question& question, Time split);

private:
    verdicts::Grounds groundsOf(const Question& question, const outliers::Result* graded, bool waits);
    nccl::Diagnosed earlierNccl(const Question& whole);

    Inquiry* inquiry_;
    Memo<verdicts::ServiceInputs, std::shared_ptr<const verdicts::ServiceRecord>> service_;
    Memo<std::pair<std::shared_ptr<const verdicts::ServiceRecord>, outliers::Fleets>,
         std::shared_ptr<const verdicts::TestsHad>>
        tests_;
    Memo<nccl::Diagnosed, nccl::Diagnosed> earlierNccl_;
};

/// That of a case with no logs and no records of outages.
correlation::Correlated noCorrelation();

} // namespace faultline
