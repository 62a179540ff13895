#include "views/pages/jobs/jobs_page.h"

#include "core/features/blackholes/feature.h"
#include "core/features/blackholes/present/describe.h"
#include "views/plots/qt_text.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

namespace faultline::views {

JobsPage::JobsPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), summary_(named<SectionView>("jobCounts")),
      jobs_(named<plots::FigureView>("jobChart")), rates_(named<plots::FigureView>("rateChart")),
      plots_(splitAcross({{jobs_, 590}, {rates_, 280}})), lists_(new JobLists(workspace)) {
    addWidget(new EmptyState(
        tr("No jobs in this case"),
        tr("This page finds the nodes that kill their jobs, in the records of Slurm, PBS, LSF or Grid "
           "Engine. This command collects Slurm's:"),
        qs(sacctCommand) + " > sacct.txt"));

    summary_->fitToText(3);
    bind(summary_, workspace);
    jobs_->setProperty(mainCardProperty, true);
    auto* panes = splitDown({{plots_, 270}, {lists_, 250}});
    addWidget(inColumn({summary_, {panes, 1}}, {.margins = {10, 4, 10, 6}, .spacing = 2}));

    jobs_->setBrushing(plots::FigureView::Brushing::onRelease);
    bind(jobs_, workspace);
    bind(rates_, workspace);
    follow<blackholes::holesFor>();
}

void JobsPage::refresh() {
    const auto holes = result<blackholes::holesFor>();
    const auto& records = workspace().snapshot().records();
    const auto& scope = workspace().request().scope;
    const bool hasAttempts = !holes->attempts->all.empty();
    setCurrentIndex(records.jobs.empty() ? 0 : 1);
    plots_->setVisible(hasAttempts);
    if (std::exchange(drawn_, {holes, scope}) != drawn_) {
        summary_->setSections({blackholes::inBrief(*holes, scope)});
        jobs_->setFigure(blackholes::jobChart(holes, scope));
        rates_->setFigure(blackholes::rateChart(holes, scope));
    }
    lists_->refresh();
}

} // namespace faultline::views
