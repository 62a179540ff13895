#pragma once

#include "core/features/blackholes/replay.h"
#include "core/features/health/findings.h"
#include "core/workbench/workbench.h"

namespace faultline {

/// An open case's answers about the health of its nodes and the jobs that they kill.
class HealthAnswers {
public:
    explicit HealthAnswers(Workbench& workbench) : workbench_(&workbench) {}

    /// Of the whole case, whatever the scope.
    health::SignsPtr signs(const Request& request);
    blackholes::HolesPtr blackHoles(const Request& request);

    health::FindingsPtr findings(const Request& request);
    blackholes::ReplayPtr replay(const Request& request);

private:
    Workbench* workbench_;
    Memo<std::pair<std::shared_ptr<const Log>, Settings>, health::SignsPtr> signs_;
    Memo<std::pair<health::SignsPtr, Scope>, health::FindingsPtr> findings_;
    Memo<std::pair<std::shared_ptr<const Snapshot>, double>, blackholes::TrialsPtr> trials_;
    Memo<std::tuple<blackholes::TrialsPtr, health::SignsPtr, double>, blackholes::HolesPtr> holes_;
    Memo<std::tuple<blackholes::HolesPtr, Scope, Settings>, blackholes::ReplayPtr> replay_;
};

} // namespace faultline
