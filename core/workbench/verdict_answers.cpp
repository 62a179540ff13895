#include "core/workbench/verdict_answers.h"

#include "core/workbench/health_answers.h"
#include "core/workbench/telemetry_answers.h"

#include <set>

namespace faultline {

correlation::CorrelationPtr noCorrelation() {
    static const auto none = [] {
        const auto log = std::make_shared<const Log>(Log{std::make_shared<const Snapshot>()});
        const auto outages = std::make_shared<failures::Outages>(
            failures::detect(std::make_shared<failures::Activity>(failures::survey(log)), {}));
        return std::make_shared<const correlation::Correlation>(correlation::correlate(
            std::make_shared<failures::Reliability>(failures::measure(outages, {}, {})), {}));
    }();
    return none;
}

nccl::DiagnosisPtr VerdictAnswers::earlierNccl(const Request& whole) {
    const auto present = workbench_->nccl(whole);
    return earlierNccl_.get(present, [&]() -> nccl::DiagnosisPtr {
        std::set<Time> times;
        std::optional<Time> lastFailure;
        bool failedUndated = false;
        for (const auto& run : present->judgement.runs) {
            if (const auto time = whole.snapshot->run(run.id).time) {
                times.insert(*time);
                lastFailure = run.fails() ? std::max(lastFailure, time) : lastFailure;
            } else {
                failedUndated = failedUndated || run.fails();
            }
        }
        if (failedUndated ? times.empty() : !lastFailure || times.size() < 2) {
            return nullptr;
        }
        auto until = *times.rbegin();
        for (auto time = times.rbegin(); time != times.rend() && until - *time <= gapBetweenRounds; ++time) {
            until = *time;
        }
        // A repair may follow within the hour, and then all the runs are of one round.
        const Scope before{whole.scope.since,
                           until == *times.begin() && lastFailure ? *lastFailure : until - Duration(1)};
        return std::make_shared<const nccl::Diagnosis>(
            nccl::diagnose(whole.snapshot, before, nccl::judgingSettings(whole.settings)));
    });
}

verdicts::Grounds VerdictAnswers::groundsOf(const Request& request, const outliers::Result* graded,
                                            bool waits) {
    const auto whole = request.ofAllJudged();
    const verdicts::ServiceInputs inputs{whole.scope,
                                         workbench_->health().signs(whole),
                                         workbench_->health().blackHoles(whole),
                                         waits ? workbench_->correlation(whole) : noCorrelation(),
                                         waits ? workbench_->telemetry().oddities(whole) : nullptr,
                                         whole.settings.startingWith("verdicts.")};
    const auto service = service_.get(inputs, [&] {
        return std::make_shared<const verdicts::ServiceRecord>(
            inputs,
            waits ? workbench_->telemetry().stuckSensors(whole) : std::vector<telemetry::StuckSensor>());
    });
    const auto fleets = workbench_->fleets(whole);
    return {
        service,
        tests_.get(
            {service, fleets},
            [&] { return std::make_shared<const verdicts::TestsHad>(verdicts::testsHad(*service, fleets)); }),
        graded != nullptr && request.isOfAllJudged() ? *graded : workbench_->outliers(whole),
        workbench_->nccl(whole),
        earlierNccl(whole),
        workbench_->bisections(whole),
        workbench_->notes()};
}

verdicts::VerdictsPtr VerdictAnswers::decide(const Request& request, const outliers::Result* graded) {
    return verdicts::decide(groundsOf(request, graded, true), request.scope);
}

verdicts::VerdictsPtr VerdictAnswers::decideSoon(const Request& request) {
    return verdicts::decide(groundsOf(request, nullptr, false), request.scope);
}

verdicts::ComparisonPtr VerdictAnswers::compareRounds(const Request& request, Time split) {
    auto earlier = request;
    earlier.judged.until = split - Duration(1);
    auto before = groundsOf(earlier, nullptr, true);
    // Their marks have no dates.
    before.bisections.clear();
    auto after = groundsOf(request, nullptr, true);
    before.notes = after.notes = std::make_shared<std::vector<Note>>();
    return std::make_shared<const verdicts::Comparison>(
        verdicts::compare(verdicts::decide(std::move(before), request.scope),
                          verdicts::decide(std::move(after), request.scope), split));
}

} // namespace faultline
