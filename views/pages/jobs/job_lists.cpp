#include "views/pages/jobs/job_lists.h"

#include "core/features/blackholes/feature.h"
#include "core/features/blackholes/present/describe.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QtWidgets>

namespace faultline::views {

JobLists::JobLists(Workspace& workspace, QWidget* parent)
    : QTabWidget(parent), workspace_(&workspace), holes_(named<TableView>("blackHoles")),
      remarks_(named<SectionView>("holeRemarks")), jobs_(named<TableView>("jobList")),
      outcome_(named<SectionView>("replayOutcome")), tradeOff_(named<plots::FigureView>("tradeOff")),
      rule_(new ControlPanel(tr("Drain a node after"))), replay_(buildReplay()) {
    setObjectName("digests");
    setTabPosition(QTabWidget::South);
    addTab(splitDown({{holes_, 130}, {inCard(remarks_), 90}}), tr("Black holes"));
    addTab(jobs_, tr("All jobs"));
    addTab(replay_, tr("Replay"));
    bind(holes_, workspace);
    bind(jobs_, workspace);
    bind(remarks_, workspace);
    bind(rule_, workspace);
    jobs_->setHostsOfRow(
        [this](std::size_t row) { return listedFor_.first->names(jobsShown_.jobs.at(row)->nodes); });
    connect(this, &QTabWidget::currentChanged, this, &JobLists::refresh);
    connect(&work_, &Background::failed, &workspace, &Workspace::failed);
    connect(jobs_, &TableView::opened, this,
            [this](std::size_t row) { workspace_->reveal(jobsShown_.jobs.at(row)->evidence); });
}

QWidget* JobLists::buildReplay() {
    rule_->setFixedWidth(290);
    return inRow({rule_, {inCard(outcome_), 2}, {tradeOff_, 3}}, {.margins = noMargins, .spacing = 8});
}

void JobLists::refresh() {
    const auto holes = workspace_->results().of<blackholes::holesFor>();
    const auto& request = workspace_->request();
    if (std::exchange(openedFor_, request.snapshot.get()) != openedFor_) {
        const QSignalBlocker quiet(this);
        setCurrentIndex(holes->all.empty() && holes->attempts->all.empty() ? indexOf(jobs_) : 0);
    }
    setTabEnabled(indexOf(replay_), !holes->attempts->all.empty());
    if (const auto* shown = currentWidget(); shown == replay_) {
        rule_->setControls(blackholes::replayControls(request.settings));
        work_.replace([this, request](Progress&) {
            return [this, replay = blackholes::replayFor(request)] { showReplay(replay); };
        });
    } else if (shown == jobs_) {
        if (std::exchange(listedFor_, {request.snapshot, request.scope}) != listedFor_) {
            jobsShown_ = jobs::select(request.snapshot, request.scope);
            jobs_->setTable(jobs::jobTable(jobsShown_));
        }
    } else {
        holes_->setTable(blackholes::holeTable(holes, request.scope));
        holes_->setVisible(holes_->model().shown().rows > 0);
        Section words;
        std::ranges::copy(blackholes::remarksOn(*holes, request.scope), std::back_inserter(words.blocks));
        remarks_->setSections({std::move(words)});
    }
}

void JobLists::showReplay(const blackholes::ReplayPtr& replay) {
    outcome_->setSections({{"", {Remark{Tone::plain, blackholes::sentenceOf(replay->chosen)}}}});
    tradeOff_->setFigure(blackholes::tradeOff(replay));
}

} // namespace faultline::views
