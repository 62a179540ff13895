#include "views/pages/jobs/job_lists.h"

#include "core/features/blackholes/feature.h"
#include "core/features/blackholes/present/describe.h"
#include "core/features/health/feature.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QtWidgets>

namespace faultline::views {

JobLists::JobLists(Workspace& workspace, QWidget* parent)
    : QTabWidget(parent), workspace_(&workspace), holes_(named<TableView>("blackHoles")),
      remarks_(named<SectionView>("holeRemarks")), matrix_(named<TableView>("healthMatrix")),
      findings_(named<TableView>("healthFindings")), actions_(named<TableView>("actions")),
      jobs_(named<TableView>("jobList")), outcome_(named<SectionView>("replayOutcome")),
      tradeOff_(named<plots::FigureView>("tradeOff")), rule_(new ControlPanel(tr("Drain a node after"))),
      replay_(buildReplay()) {
    setObjectName("digests");
    setTabPosition(QTabWidget::South);
    addTab(splitDown({{holes_, 140}, {inCard(remarks_), 80}}), tr("Black holes"));
    addTab(matrix_, tr("Health"));
    addTab(findings_, tr("Findings"));
    addTab(actions_, tr("Actions"));
    addTab(replay_, tr("Replay"));
    addTab(jobs_, tr("All jobs"));
    for (auto* table : {holes_, matrix_, findings_, actions_, jobs_}) {
        bind(table, workspace);
    }
    bind(remarks_, workspace);
    bind(rule_, workspace);
    connect(this, &QTabWidget::currentChanged, this, &JobLists::refresh);
    // Whoever comes here for a node finds the list that it is in.
    connect(&workspace, &Workspace::focusChanged, this,
            [this] { comesForNode_ = workspace_->focus().kind == Ref::Kind::node && !isVisible(); });
    connect(&work_, &Background::failed, &workspace, &Workspace::failed);
    connect(findings_, &TableView::opened, this, [this](std::size_t row) {
        workspace_->reveal(health::evidenceOf(*found_->signs, found_->all.at(row)).at(0));
    });
    connect(actions_, &TableView::opened, this,
            [this](std::size_t row) { workspace_->reveal(actionsShown_.at(row).evidence); });
    connect(jobs_, &TableView::opened, this,
            [this](std::size_t row) { workspace_->reveal(jobsShown_.jobs.at(row)->evidence); });
}

QWidget* JobLists::buildReplay() {
    rule_->setFixedWidth(290);
    return inRow({rule_, {inCard(outcome_), 2}, {tradeOff_, 3}}, {.margins = noMargins, .spacing = 8});
}

void JobLists::refresh() {
    const auto holes = workspace_->results().of<blackholes::holesFor>();
    const auto signs = workspace_->results().of<health::signsFor>();
    const auto& request = workspace_->request();
    if (const auto node = idAt<NodeId>(workspace_->focus().id); std::exchange(comesForNode_, false)) {
        const QSignalBlocker quiet(this);
        setCurrentIndex(holes->on(node) != nullptr || signs->of(node).empty() ? 0 : indexOf(findings_));
    }
    const bool hasAttempts = !holes->attempts->all.empty();
    setTabEnabled(indexOf(replay_), hasAttempts);
    if (!hasAttempts && !signs->all.empty() && !std::exchange(choseTab_, true)) {
        setCurrentWidget(findings_);
    }
    const auto* shown = currentWidget();
    if (shown == matrix_ || shown == findings_) {
        work_.replace([this, request](Progress&) {
            return [this, findings = health::findingsFor(request)] { showFindings(findings); };
        });
    } else if (shown == replay_) {
        rule_->setControls(blackholes::replayControls(request.settings));
        work_.replace([this, request](Progress&) {
            return [this, replay = blackholes::replayFor(request)] { showReplay(replay); };
        });
    } else if (shown == actions_) {
        actionsShown_ = health::actionsIn(*request.snapshot, request.scope);
        actions_->setTable(health::actionTable(request.snapshot, actionsShown_));
    } else if (shown == jobs_) {
        if (std::exchange(listedFor_, {request.snapshot, request.scope}) != listedFor_) {
            jobsShown_ = jobs::select(request.snapshot, request.scope);
            jobs_->setTable(jobs::jobTable(jobsShown_));
        }
    } else {
        holes_->setTable(blackholes::holeTable(holes, request.scope));
        Section words;
        std::ranges::copy(blackholes::remarksOn(*holes, request.scope), std::back_inserter(words.blocks));
        remarks_->setSections({std::move(words)});
    }
}

void JobLists::showFindings(const health::FindingsPtr& findings) {
    if (std::exchange(found_, findings) != findings) {
        matrix_->setTable(health::matrix(findings));
        findings_->setTable(health::findingTable(findings));
    }
}

void JobLists::showReplay(const blackholes::ReplayPtr& replay) {
    outcome_->setSections({{"", {Remark{Tone::plain, blackholes::sentenceOf(replay->chosen)}}}});
    tradeOff_->setFigure(blackholes::tradeOff(replay));
}

} // namespace faultline::views
