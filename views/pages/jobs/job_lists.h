#pragma once

#include "core/features/blackholes/replay.h"
#include "core/features/health/present/describe.h"
#include "core/features/jobs/job_list.h"
#include "views/plots/figure_view.h"
#include "views/widgets/control_panel.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/workspace/background.h"
#include "views/workspace/workspace.h"

#include <QTabWidget>

namespace faultline::views {

/// The lower half of the Jobs page. Only the tab on show is worked out.
class JobLists : public QTabWidget {
    Q_OBJECT

public:
    explicit JobLists(Workspace& workspace, QWidget* parent = nullptr);
    void refresh();

private:
    QWidget* buildReplay();
    void showFindings(const health::FindingsPtr& findings);
    void showReplay(const blackholes::ReplayPtr& replay);

    Workspace* workspace_;
    health::FindingsPtr found_;
    std::vector<health::Action> actionsShown_;
    jobs::JobList jobsShown_;
    std::pair<std::shared_ptr<const Snapshot>, Scope> listedFor_;
    TableView* holes_;
    SectionView* remarks_;
    TableView* matrix_;
    TableView* findings_;
    TableView* actions_;
    TableView* jobs_;
    SectionView* outcome_;
    plots::FigureView* tradeOff_;
    ControlPanel* rule_;
    QWidget* replay_;
    bool choseTab_ = false;
    /// The focus moved to a node while the page was not on show.
    bool comesForNode_ = false;
    Background work_{this};
};

} // namespace faultline::views
