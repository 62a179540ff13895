#include "views/pages/jobs/jobs_page.h"

#include "core/features/blackholes/feature.h"
#include "core/features/blackholes/present/describe.h"
#include "core/features/health/feature.h"
#include "views/pages/jobs/checks_dialog.h"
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
    auto* empty = new EmptyState(
        tr("No jobs and no checks yet"),
        tr("This page finds the nodes that kill their jobs, in the records of Slurm, PBS, LSF or Grid "
           "Engine. Logs and the output of checks name the illness. These commands collect them:"),
        qs(sacctCommand) + " > sacct.txt\n"
                           "pdsh -a 'nvidia-smi -q; ibstat' > checks.txt");
    empty->addButton(checksButton());
    addWidget(empty);

    summary_->makeOneLine();
    auto* head = nestedRow({{summary_, 1}, checksButton()});
    auto* panes = splitDown({{plots_, 270}, {lists_, 250}});
    addWidget(inColumn({head, {panes, 1}}, {.margins = {10, 4, 10, 6}, .spacing = 2}));

    jobs_->setBrushing(plots::FigureView::Brushing::onRelease);
    bind(jobs_, workspace);
    bind(rates_, workspace);
    connect(&workspace, &Workspace::focusChanged, this, &JobsPage::invalidate);
    follow<blackholes::holesFor, health::signsFor>();
}

QWidget* JobsPage::checksButton() {
    auto* button = makeButton("editChecks", tr("Health script…"), this,
                              [this] { ChecksDialog::offer(workspace(), this); });
    button->setToolTip(tr("Choose the checks that run before each job, and save them as a script"));
    return button;
}

void JobsPage::refresh() {
    const auto holes = result<blackholes::holesFor>();
    const auto& records = workspace().snapshot().records();
    const auto& scope = workspace().request().scope;
    const bool hasAttempts = !holes->attempts->all.empty();
    setCurrentIndex(
        records.jobs.empty() && records.checks.empty() && result<health::signsFor>()->all.empty() ? 0 : 1);
    plots_->setVisible(hasAttempts);
    if (std::exchange(drawn_, {holes, scope}) != drawn_) {
        summary_->setSections({blackholes::inBrief(*holes, scope)});
        jobs_->setFigure(blackholes::jobChart(holes, scope));
        rates_->setFigure(blackholes::rateChart(holes, scope));
    }
    lists_->refresh();
}

} // namespace faultline::views
