// Each stage is kept by the stage before it and by the settings that it reads, so a slider repeats only the
// stages after its own.
#include "core/workbench/workbench.h"

namespace faultline {

bool Inquiry::hasOutagesAtHand(const Question& question) {
    constexpr std::size_t linesOfAMoment = 500'000;
    const auto lines = log(question);
    return lines->size() <= linesOfAMoment || activity_.holds(lines);
}

failures::Detected Inquiry::outages(const Question& question) {
    const auto lines = log(question);
    const auto activity = activity_.get(
        lines, [&] { return std::make_shared<const failures::Activity>(failures::survey(lines)); });
    const auto settings = question.settings.startingWith("failures.");
    return outages_.get({activity, settings}, [&] {
        return std::make_shared<const failures::Outages>(failures::detect(activity, settings));
    });
}

failures::Measured Inquiry::reliability(const Question& question) {
    const auto detected = outages(question);
    return reliability_[question.isOfAllJudged()].get(
        {detected, question.scope, question.settings.number(setting::hotspotLevel)}, [&] {
            return std::make_shared<const failures::Reliability>(
                failures::measure(detected, question.scope, question.settings));
        });
}

correlation::Correlated Inquiry::correlation(const Question& question) {
    const auto measured = reliability(question);
    return correlation_[question.isOfAllJudged()].get(
        {measured, question.settings.number(setting::correlationWindow)}, [&] {
            return std::make_shared<const correlation::Correlation>(
                correlation::correlate(measured, question.settings));
        });
}

correlation::Judged Inquiry::significance(const Question& question, Progress& progress) {
    const auto counts = correlation(question);
    return significance_.get({counts, question.settings.number(setting::permutations)}, [&] {
        return std::make_shared<const correlation::Significance>(
            correlation::judge(counts, question.settings, progress));
    });
}

} // namespace faultline
