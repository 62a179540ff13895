#pragma once

#include "core/features/blackholes/replay.h"
#include "core/features/health/findings.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// An open case's answers about the health of its nodes and the jobs that they kill.
class HealthAnswers {
public:
    explicit HealthAnswers(Inquiry& inquiry) : inquiry_(&inquiry) {}

    /// Of the whole case, whatever the scope.
    health::Gathered signs(const Question& question);
    blackholes::Detected blackHoles(const Question& question);

    health::Found findings(const Question& question);
    blackholes::Compared replay(const Question& question);

private:
    Inquiry* inquiry_;
    Memo<std::pair<std::shared_ptr<const Log>, Settings>, health::Gathered> signs_;
    Memo<std::pair<health::Gathered, Scope>, health::Found> findings_;
    Memo<std::pair<std::shared_ptr<const Snapshot>, double>, blackholes::Tried> trials_;
    Memo<std::tuple<blackholes::Tried, health::Gathered, double>, blackholes::Detected> holes_;
    Memo<std::tuple<blackholes::Detected, Scope, Settings>, blackholes::Compared> replay_;
};

} // namespace faultline
