// Every page.
#include "views/pages/registry.h"

#include "views/pages/bisection/bisection_page.h"
#include "views/pages/failures/failures_page.h"
#include "views/pages/jobs/jobs_page.h"
#include "views/pages/logs/logs_page.h"
#include "views/pages/nccl/nccl_page.h"
#include "views/pages/outliers/outliers_page.h"
#include "views/pages/overview/overview_page.h"
#include "views/pages/prediction/prediction_page.h"
#include "views/pages/sql/sql_page.h"
#include "views/pages/telemetry/telemetry_page.h"

namespace faultline::views {
namespace {

template <typename Kind>
QWidget* makePage(Workspace& workspace) {
    return new Kind(workspace);
}

} // namespace

std::span<const PageEntry> allPages() {
    static constexpr std::array all = {
        PageEntry{page::overview, makePage<OverviewPage>},
        PageEntry{page::outliers, makePage<OutliersPage>},
        PageEntry{page::nccl, makePage<NcclPage>},
        PageEntry{page::bisection, makePage<BisectionPage>},
        PageEntry{page::logs, makePage<LogsPage>},
        PageEntry{page::failures, makePage<FailuresPage>},
        PageEntry{page::jobs, makePage<JobsPage>},
        PageEntry{page::telemetry, makePage<TelemetryPage>},
        PageEntry{page::prediction, makePage<PredictionPage>},
        PageEntry{{"sql", "SQL"}, makePage<SqlPage>},
    };
    return all;
}

} // namespace faultline::views
