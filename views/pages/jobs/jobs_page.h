#pragma once

#include "core/features/blackholes/holes.h"
#include "views/pages/jobs/job_lists.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"

namespace faultline::views {

/// Jobs, and the nodes that kill them.
class JobsPage : public Page {
    Q_OBJECT

public:
    explicit JobsPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh() override;

    /// What the plots were drawn from.
    std::pair<blackholes::HolesPtr, Scope> drawn_;
    SectionView* summary_;
    plots::FigureView* jobs_;
    plots::FigureView* rates_;
    QWidget* plots_;
    JobLists* lists_;
};

} // namespace faultline::views
