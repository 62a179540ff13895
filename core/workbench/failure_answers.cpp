// Each stage is kept by the stage before it and by the settings that it reads, so a slider repeats only the
// stages after its own.
#include "core/workbench/workbench.h"

namespace faultline {

bool Workbench::hasOutagesAtHand(const Request& request) {
    constexpr std::size_t linesOfAMoment = 500'000;
    const auto lines = log(request);
    return lines->size() <= linesOfAMoment || activity_.holds(lines);
}

failures::OutagesPtr Workbench::outages(const Request& request) {
    const auto lines = log(request);
    const auto activity = activity_.get(
        lines, [&] { return std::make_shared<const failures::Activity>(failures::survey(lines)); });
    const auto settings = request.settings.startingWith("failures.");
    return outages_.get({activity, settings}, [&] {
        return std::make_shared<const failures::Outages>(failures::detect(activity, settings));
    });
}

failures::ReliabilityPtr Workbench::reliability(const Request& request) {
    const auto detected = outages(request);
    return reliability_[request.isOfAllJudged()].get(
        {detected, request.scope, request.settings.number(setting::hotspotLevel)}, [&] {
            return std::make_shared<const failures::Reliability>(
                failures::measure(detected, request.scope, request.settings));
        });
}

correlation::CorrelationPtr Workbench::correlation(const Request& request) {
    const auto measured = reliability(request);
    return correlation_[request.isOfAllJudged()].get(
        {measured, request.settings.number(setting::correlationWindow)}, [&] {
            return std::make_shared<const correlation::Correlation>(
                correlation::correlate(measured, request.settings));
        });
}

correlation::SignificancePtr Workbench::significance(const Request& request, Progress& progress) {
    const auto counts = correlation(request);
    return significance_.get({counts, request.settings.number(setting::permutations)}, [&] {
        return std::make_shared<const correlation::Significance>(
            correlation::judge(counts, request.settings, progress));
    });
}

} // namespace faultline
