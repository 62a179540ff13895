#include "views/panels/time_overview.h"

#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

namespace faultline::views {

TimeOverview::TimeOverview(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), view_(named<plots::FigureView>("overview")) {
    view_->setCompact();
    view_->setBrushing(plots::FigureView::Brushing::live);
    view_->setFixedHeight(100);
    layOutColumn(this, {view_}, {.margins = {10, 0, 10, 0}});
    bind(view_, workspace);
    connect(&workspace.lines(), &LogFeed::changed, this, &TimeOverview::refresh);
    connect(&workspace, &Workspace::outagesChanged, this, &TimeOverview::refresh);
    connect(&workspace, &Workspace::verdictsChanged, this, &TimeOverview::followVerdicts);
    connect(&workspace, &Workspace::gestureEnded, this, &TimeOverview::followVerdicts);
    connect(&workspace, &Workspace::snapshotChanged, this, [this] {
        records_ = nullptr;
        workspace_->time().setFlags({});
        refresh();
    });
    connect(&workspace.time(), &plots::TimeAxis::flagClicked, this, &TimeOverview::openFlag);
    connect(&work_, &Background::failed, &workspace, &Workspace::failed);
    hide();
}

void TimeOverview::setWanted(bool wanted) {
    wanted_ = wanted;
    setVisible(wanted_ && workspace_->time().whole());
}

void TimeOverview::refresh() {
    // The outages and the lines come a moment apart, and drawing for both would slow a drag.
    if (workspace_->lines().isSelecting()) {
        return;
    }
    const CaseTime time{workspace_->lines().selection(), workspace_->outages(), records_,
                        workspace_->state().scope};
    const auto span = time.span();
    workspace_->time().setWhole(span);
    view_->setFigure(span ? time.overview() : Figure());
    setWanted(wanted_);
}

void TimeOverview::followVerdicts() {
    // Flags that waited for the end of a drag cost it nothing.
    if (workspace_->inGesture() || !workspace_->verdicts()) {
        return;
    }
    work_.replace([this, verdicts = workspace_->verdicts()](Progress&) {
        return [this, verdicts, records = datedRecordsOf(*verdicts), found = flagsOf(verdicts)] {
            if (&verdicts->snapshot() != &workspace_->snapshot()) {
                return;
            }
            targets_ = found.targets;
            workspace_->time().setFlags(found.flags);
            if (std::exchange(records_, records) != records) {
                refresh();
            }
        };
    });
}

void TimeOverview::openFlag(std::size_t flag) {
    const auto target = targets_.at(flag);
    const auto period = workspace_->time().flags().at(flag).period;
    if (const auto outages = workspace_->outages(); outages && !target.outages.empty()) {
        workspace_->markOutages(*outages, failures::findNamed(*outages, target.outages));
    } else if (const auto node = workspace_->snapshot().findNode(target.node)) {
        workspace_->setFocus(*node);
    } else {
        workspace_->time().frame(period);
    }
}

} // namespace faultline::views
