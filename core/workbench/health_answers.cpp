#include "core/workbench/health_answers.h"

#include "core/cluster/settings/health.h"
#include "core/cluster/settings/verdicts.h"

namespace faultline {

health::Gathered HealthAnswers::signs(const Question& question) {
    const auto log = inquiry_->log(question);
    auto settings = question.settings.startingWith(setting::sku.key);
    settings.merge(question.settings.startingWith(setting::ownFaults.key));
    return signs_.get({log, settings},
                      [&] { return std::make_shared<const health::Signs>(health::gather(log, settings)); });
}

health::Found HealthAnswers::findings(const Question& question) {
    const auto all = signs(question);
    return findings_.get({all, question.scope}, [&] {
        return std::make_shared<const health::Findings>(health::find(all, question.scope));
    });
}

blackholes::Detected HealthAnswers::blackHoles(const Question& question) {
    const auto& settings = question.settings;
    const auto trials = trials_.get({question.snapshot, settings.number(setting::quickFailure)}, [&] {
        return std::make_shared<const blackholes::Trials>(blackholes::trialsOf(question.snapshot, settings));
    });
    const auto all = signs(question);
    return holes_.get({trials, all, settings.number(setting::blackHoleLevel)}, [&] {
        return std::make_shared<const blackholes::Holes>(blackholes::detect(trials, *all, settings));
    });
}

blackholes::Compared HealthAnswers::replay(const Question& question) {
    const auto holes = blackHoles(question);
    const auto settings = question.settings.startingWith("replay.");
    return replay_.get({holes, question.scope, settings}, [&] {
        return std::make_shared<const blackholes::Replay>(
            blackholes::compare(holes, question.scope, settings));
    });
}

} // namespace faultline
