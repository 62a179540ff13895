#pragma once

#include "core/features/blackholes/replay.h"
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
    void showReplay(const blackholes::ReplayPtr& replay);

    Workspace* workspace_;
    jobs::JobList jobsShown_;
    std::pair<std::shared_ptr<const Snapshot>, Scope> listedFor_;
    /// The snapshot for which the first tab was chosen. It is only compared.
    const Snapshot* openedFor_ = nullptr;
    TableView* holes_;
    SectionView* remarks_;
    TableView* jobs_;
    SectionView* outcome_;
    plots::FigureView* tradeOff_;
    ControlPanel* rule_;
    QWidget* replay_;
    Background work_{this};
};

} // namespace faultline::views
