#include "views/pages/logs/logs_page.h"

#include "core/features/logs/feature.h"
#include "core/features/logs/present/describe.h"
#include "views/pages/logs/filter_bar.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"
#include "views/workspace/workspace.h"

#include <QSplitter>

namespace faultline::views {

LogsPage::LogsPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), heat_(named<plots::FigureView>("heat")), digests_(new DigestTabs(workspace)),
      lines_(new LinesCard(workspace)) {
    addWidget(new EmptyState(
        tr("No logs in this case"),
        tr("This page merges syslog, the journal, dmesg, Slurm's logs and IPMI event logs by time. "
           "Drop them here, compressed and in archives as they are. These commands collect some:"),
        "tar czf logs.tar.gz /var/log/messages* /var/log/syslog* /var/log/slurm\n"
        "journalctl -o short-iso-precise --since -7d > $(hostname)-journal.log\n"
        "pdsh -w n[1-72] dmesg --time-format iso > dmesg.txt\n"
        "ipmitool sel elist > $(hostname)-sel.txt"));
    auto* panes = splitDown({{splitAcross({{heat_, 380}, {digests_, 490}}), 190}, {lines_, 330}});
    addWidget(inColumn({new FilterBar(workspace), {panes, 1}}, pageGaps));

    lines_->setProperty(mainCardProperty, true);
    heat_->setBrushing(plots::FigureView::Brushing::onRelease);
    bind(heat_, workspace);
    connect(&workspace, &Workspace::outagesChanged, this, [this, &workspace] {
        if (!workspace.state().focus.outages.empty()) {
            invalidate();
        }
    });
    connect(&workspace.lines(), &LogFeed::changed, this, &LogsPage::invalidate);
    connect(&workspace, &Workspace::focusChanged, this, [this] {
        if (!isVisible()) {
            invalidate();
        }
    });
    connect(digests_, &DigestTabs::bookmarkOpened, lines_, &LinesCard::showAround);
    follow<logs::knownFor, logs::bookmarksFor>();
}

void LogsPage::refresh() {
    // The results and the lines come a moment apart, and drawing for both would halve a drag's speed.
    if (workspace().lines().isSelecting()) {
        return;
    }
    const auto& selection = workspace().lines().selection();
    setCurrentIndex(selection ? 1 : 0);
    if (std::exchange(drawn_, selection) != selection) {
        heat_->setVisible(selection && selection->bins);
        heat_->setFigure(selection ? logs::heatMap(selection) : Figure());
    }
    digests_->refresh();
    lines_->refresh();
}

} // namespace faultline::views
