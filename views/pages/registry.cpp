// Every page.
#include "views/pages/registry.h"

#include "core/features/bisect/feature.h"
#include "core/features/fabric/feature.h"
#include "core/features/health/feature.h"
#include "core/features/parts/feature.h"
#include "core/features/prediction/settings.h"
#include "views/pages/bisection/bisection_page.h"
#include "views/pages/failures/failures_page.h"
#include "views/pages/hardware/hardware_page.h"
#include "views/pages/health/health_page.h"
#include "views/pages/jobs/jobs_page.h"
#include "views/pages/logs/logs_page.h"
#include "views/pages/nccl/nccl_page.h"
#include "views/pages/outliers/outliers_page.h"
#include "views/pages/overview/overview_page.h"
#include "views/pages/postmortem/postmortem_page.h"
#include "views/pages/prediction/prediction_page.h"
#include "views/pages/sql/sql_page.h"
#include "views/pages/telemetry/telemetry_page.h"

namespace faultline::views {
namespace {

template <typename Kind>
QWidget* makePage(Workspace& workspace) {
    return new Kind(workspace);
}

const Records& recordsOf(Workspace& workspace) {
    return workspace.snapshot().records();
}

bool hasRuns(Workspace& workspace) {
    return !recordsOf(workspace).ncclRuns.empty();
}

bool hasResults(Workspace& workspace) {
    return !recordsOf(workspace).measurements.empty() || hasRuns(workspace);
}

bool hasBisection(Workspace& workspace) {
    const auto bisections = workspace.results().of<bisect::bisectionsFor>();
    return bisections && !bisections->empty();
}

bool hasLogs(Workspace& workspace) {
    return !recordsOf(workspace).logs.empty();
}

bool hasOutages(Workspace& workspace) {
    return workspace.outages() && !workspace.outages()->all.empty();
}

bool hasJobs(Workspace& workspace) {
    return !recordsOf(workspace).jobs.empty();
}

bool hasJobFiles(Workspace& workspace) {
    return !workspace.snapshot().jobFiles().empty();
}

bool hasSigns(Workspace& workspace) {
    const auto signs = workspace.results().of<health::signsFor>();
    return !recordsOf(workspace).checks.empty() || (signs && !signs->all.empty()) ||
           std::ranges::count(recordsOf(workspace).downtimes, Downtime::Kind::drain, &Downtime::kind) > 0;
}

bool hasSeries(Workspace& workspace) {
    return !recordsOf(workspace).telemetry.empty() ||
           (workspace.time().whole() && (hasJobs(workspace) || recordsOf(workspace).hasSystemLogs()));
}

bool hasHardware(Workspace& workspace) {
    return parts::describesNodes(workspace.snapshot()) || fabric::hasCables(workspace.snapshot());
}

bool hasPast(Workspace& workspace) {
    return recordsOf(workspace).hasSystemLogs() && hasOutages(workspace) &&
           static_cast<double>(workspace.outages()->all.size()) >=
               workspace.settings().number(setting::leastFailures);
}

} // namespace

std::span<const PageEntry> allPages() {
    static constexpr std::array all = {
        PageEntry{page::overview, makePage<OverviewPage>, "", "verdicts"},
        PageEntry{page::outliers, makePage<OutliersPage>, "Tests", "outliers", hasResults, false},
        PageEntry{page::nccl, makePage<NcclPage>, "Tests", "nccl", hasRuns, false},
        PageEntry{page::bisection, makePage<BisectionPage>, "Tests", "bisection", hasBisection, false},
        PageEntry{page::logs, makePage<LogsPage>, "In service", "logs", hasLogs},
        PageEntry{page::failures, makePage<FailuresPage>, "In service", "failures", hasOutages},
        PageEntry{page::jobs, makePage<JobsPage>, "In service", "black-holes", hasJobs},
        PageEntry{page::postmortem, makePage<PostmortemPage>, "In service", "postmortem", hasJobFiles, false},
        PageEntry{page::health, makePage<HealthPage>, "In service", "black-holes", hasSigns},
        PageEntry{page::telemetry, makePage<TelemetryPage>, "Trends", "telemetry", hasSeries},
        PageEntry{page::prediction, makePage<PredictionPage>, "Trends", "prediction", hasPast},
        PageEntry{page::hardware, makePage<HardwarePage>, "", "parts", hasHardware, false},
        PageEntry{{"sql", "SQL"}, makePage<SqlPage>, "", "sql", nullptr, false},
    };
    return all;
}

} // namespace faultline::views
