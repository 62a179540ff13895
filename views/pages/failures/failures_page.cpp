#include "views/pages/failures/failures_page.h"

#include "core/features/correlation/feature.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/correlation/settings.h"
#include "core/features/failures/present/describe.h"
#include "views/pages/failures/overrule_button.h"
#include "views/plots/qt_text.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr const char* overlayChoice = "failures.jobs";

} // namespace

FailuresPage::FailuresPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), summary_(named<SectionView>("rates")), plots_(new FailurePlots(workspace)),
      lists_(new FailureLists(workspace)), controls_(new ControlPanel(tr("Thresholds"))),
      jobs_(named<QCheckBox>("showJobs")) {
    addWidget(new EmptyState(tr("Nothing to find outages in"),
                             tr("This page finds outages in syslog, in Slurm's records of node states, or in "
                                "your own table of failures. With a topology and the jobs it also shows what "
                                "the failed nodes shared. These commands collect them:"),
                             "tar czf logs.tar.gz /var/log/messages* /var/log/slurm/slurmctld.log*\n"
                             "sacctmgr -P show event > events.txt\n" +
                                 qs(sacctCommand) + " > sacct.txt"));
    summary_->fitToText(4);
    bind(summary_, workspace);
    jobs_->setText(tr("Show jobs under the outages"));
    controls_->addButton(new OverruleButton(workspace));
    controls_->layout()->addWidget(jobs_);
    controls_->setFixedWidth(290);

    auto* foot = inRow({{lists_, 1}, controls_}, {.margins = noMargins, .spacing = 8});
    auto* panes = splitDown({{plots_, 335}, {foot, 185}});
    addWidget(inColumn({summary_, {panes, 1}}, {.margins = {10, 4, 10, 6}, .spacing = 2}));

    bind(controls_, workspace);
    connect(&workspace, &Workspace::focusChanged, this, &FailuresPage::invalidate);
    connect(jobs_, &QCheckBox::clicked, this,
            [&workspace](bool shown) { workspace.choose(overlayChoice, shown ? "" : "hidden"); });
    connect(&judging_, &Background::failed, &workspace, &Workspace::failed);
    follow<correlation::correlationFor>();
}

void FailuresPage::refresh() {
    const auto& settings = workspace().request().settings;
    const bool changed = std::exchange(correlation_, result<correlation::correlationFor>()) != correlation_;
    if (std::exchange(permutations_, settings.number(setting::permutations)) != permutations_ || changed) {
        startJudging();
    }
    setCurrentIndex(failures::absenceOf(correlation_->outages()).empty() ? 1 : 0);
    jobs_->setEnabled(!correlation_->outages().activity->jobs.empty());
    jobs_->setChecked(jobs_->isEnabled() && workspace().choice(overlayChoice).empty());
    auto controls = failures::controls(settings);
    std::ranges::for_each(controls, [&](Control& control) {
        control.inUse = correlation_->outages().activity->span.has_value();
    });
    std::ranges::copy(correlation::controls(settings), std::back_inserter(controls));
    controls_->setControls(controls);
    plots_->refresh(correlation_, jobs_->isChecked());
    showNumbers();
}

void FailuresPage::startJudging() {
    significance_ = nullptr;
    judging_.cancel();
    judging_.replace(
        [this, counts = correlation_, settings = workspace().request().settings](Progress& progress) {
            // Permutations take every core, so wait first in case a drag has another step to draw.
            for (int waited = 0; waited < 15; ++waited) {
                QThread::msleep(10);
                progress.throwIfCancelled();
            }
            return [this, judged = std::make_shared<const correlation::Significance>(
                              correlation::judge(counts, settings, progress))] {
                if (judged->correlation == correlation_) {
                    significance_ = judged;
                    showNumbers();
                }
            };
        });
}

void FailuresPage::showNumbers() {
    summary_->setSections({correlation::inBrief(*correlation_, significance_.get())});
    lists_->showResults(correlation_, significance_);
}

} // namespace faultline::views
