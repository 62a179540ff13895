#include "views/pages/health/health_page.h"

#include "core/features/health/feature.h"
#include "views/pages/health/checks_dialog.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QtWidgets>

namespace faultline::views {

HealthPage::HealthPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), summary_(named<SectionView>("healthSummary")),
      findings_(named<TableView>("healthFindings")), tabs_(named<QTabWidget>("digests")),
      matrix_(named<TableView>("healthMatrix")), checks_(named<TableView>("checkResults")),
      actions_(named<TableView>("actions")) {
    auto* empty = new EmptyState(tr("No checks, and no sign of a fault"),
                                 tr("This page lists what is wrong with each node's GPUs, ports, memory and "
                                    "file systems. It reads logs, "
                                    "the scheduler's drains, and the output of checks such as these:"),
                                 "pdsh -a 'nvidia-smi -q; ibstat' > checks.txt\n"
                                 "pdsh -a 'dcgmi diag -r 1' > dcgm.txt");
    empty->addButton(checksButton());
    addWidget(empty);

    summary_->fitToText(7);
    findings_->setProperty(mainCardProperty, true);
    tabs_->setTabPosition(QTabWidget::South);
    tabs_->addTab(checks_, tr("Results of checks"));
    tabs_->addTab(matrix_, tr("Nodes by check"));
    tabs_->addTab(actions_, tr("Drains and other actions"));
    auto* head = inRow({{summary_, 1}, checksButton()}, {.margins = noMargins});
    addWidget(inColumn({head, {splitDown({{findings_, 230}, {tabs_, 190}}), 1}}, pageGaps));

    bind(summary_, workspace);
    for (auto* table : {findings_, matrix_, checks_, actions_}) {
        bind(table, workspace);
    }
    connect(tabs_, &QTabWidget::currentChanged, this, &HealthPage::fillTab);
    connect(findings_, &TableView::opened, this, [this, &workspace](std::size_t row) {
        workspace.reveal(health::evidenceOf(*found_->signs, found_->all.at(row)).at(0));
    });
    connect(checks_, &TableView::opened, this, [this, &workspace](std::size_t row) {
        workspace.reveal(found_->signs->checks[found_->checks.at(checksShown_.at(row))].evidence);
    });
    connect(actions_, &TableView::opened, this,
            [this, &workspace](std::size_t row) { workspace.reveal(actionsShown_.at(row).evidence); });
    follow<health::findingsFor>();
}

QWidget* HealthPage::checksButton() {
    auto* button = makeButton("editChecks", tr("Health script…"), this,
                              [this] { ChecksDialog::offer(workspace(), this); });
    button->setToolTip(tr("Choose the checks that run before each job, and save them as a script"));
    return button;
}

void HealthPage::refresh() {
    const auto before = std::exchange(found_, result<health::findingsFor>());
    if (before == found_) {
        return;
    }
    const auto& signs = *found_->signs;
    const auto& scope = workspace().request().scope;
    actionsShown_ = health::actionsIn(found_->snapshot(), scope);
    setCurrentIndex(signs.all.empty() && signs.checks.empty() && actionsShown_.empty() ? 0 : 1);
    summary_->setSections({health::inBrief(*found_, scope)});
    findings_->setTable(health::findingTable(found_));
    findings_->setVisible(!found_->all.empty());
    const bool namesNodes =
        std::ranges::any_of(found_->all, [](const auto& finding) { return finding.node != noNode; });
    tabs_->setVisible(namesNodes || !signs.checks.empty() || !actionsShown_.empty() || found_->all.empty());
    if (!before || before->signs != found_->signs) {
        auto* withoutChecks = found_->all.empty() && !actionsShown_.empty() ? actions_ : matrix_;
        tabs_->setCurrentWidget(signs.checks.empty() ? withoutChecks : checks_);
    }
    fillTab();
}

void HealthPage::fillTab() {
    if (const auto* shown = tabs_->currentWidget(); shown == matrix_) {
        matrix_->setTable(health::matrix(found_));
    } else if (shown == checks_) {
        checksShown_ = health::checksWorstFirst(*found_);
        checks_->setTable(health::checkTable(found_).pick(checksShown_));
    } else {
        actions_->setTable(health::actionTable(found_->signs->log->snapshot, actionsShown_));
    }
}

} // namespace faultline::views
