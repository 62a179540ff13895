#include "core/workbench/health_answers.h"


namespace faultline {

health::SignsPtr HealthAnswers::signs(const Request& request) {
    const auto log = workbench_->log(request);
    auto settings = request.settings.startingWith(setting::sku.key);
    settings.merge(request.settings.startingWith(setting::ownFaults.key));
    return signs_.get({log, settings},
                      [&] { return std::make_shared<const health::Signs>(health::gather(log, settings)); });
}

health::FindingsPtr HealthAnswers::findings(const Request& request) {
    const auto all = signs(request);
    return findings_.get({all, request.scope}, [&] {
        return std::make_shared<const health::Findings>(health::find(all, request.scope));
    });
}

blackholes::HolesPtr HealthAnswers::blackHoles(const Request& request) {
    const auto& settings = request.settings;
    const auto trials = trials_.get({request.snapshot, settings.number(setting::quickFailure)}, [&] {
        return std::make_shared<const blackholes::Trials>(blackholes::trialsOf(request.snapshot, settings));
    });
    const auto all = signs(request);
    return holes_.get({trials, all, settings.number(setting::blackHoleLevel)}, [&] {
        return std::make_shared<const blackholes::Holes>(blackholes::detect(trials, *all, settings));
    });
}

blackholes::ReplayPtr HealthAnswers::replay(const Request& request) {
    const auto holes = blackHoles(request);
    const auto settings = request.settings.startingWith("replay.");
    return replay_.get({holes, request.scope, settings}, [&] {
        return std::make_shared<const blackholes::Replay>(
            blackholes::compare(holes, request.scope, settings));
    });
}

} // namespace faultline
