#include "views/pages/failures/failure_plots.h"

#include "core/base/ranges.h"
#include "views/pages/page.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QSplitter>

namespace faultline::views {

using plots::FigureView;

FailurePlots::FailurePlots(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), timeline_(named<FigureView>("timeline")),
      room_(named<FigureView>("room")), between_(named<FigureView>("between")),
      pairs_(named<FigureView>("pairs")), week_(named<FigureView>("week")) {
    auto* panes = splitDown({{splitAcross({{timeline_, 600}, {room_, 270}}), 205},
                             {splitAcross({{between_, 280}, {pairs_, 312}, {week_, 270}}), 150}});
    layOutColumn(this, {panes}, {.margins = noMargins});
    timeline_->setProperty(Page::mainCardProperty, true);
    timeline_->setBrushing(FigureView::Brushing::onRelease);
    for (auto* view : {room_, between_, pairs_, week_}) {
        view->setBrushing(FigureView::Brushing::items);
    }
    bind(timeline_, workspace);
    bind(room_, workspace);
    connect(timeline_, &FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
        if (const auto outage =
                items.empty() ? std::nullopt : failures::outageOfKey(correlation_->outages(), items[0].key)) {
            workspace_->markOutages(correlation_->outages(), {*outage});
        } else if (items.empty()) {
            workspace_->setFocus({});
        }
    });
    connect(room_, &FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
        // One is a click, which only highlights.
        if (items.size() > 1) {
            workspace_->select(
                {.nodes = mapped(items, [](const Item& item) { return idAt<NodeId>(item.ref.id); })});
        }
    });
    markPicked(between_, correlation::failuresOfGaps);
    markPicked(pairs_, correlation::failuresOfPairs);
    markPicked(week_, correlation::failuresOfHours);
}

void FailurePlots::markPicked(FigureView* view, FailuresOf failuresOf) {
    connect(view, &FigureView::itemsPicked, this, [this, failuresOf](const std::vector<Item>& items) {
        const auto keys = mapped(items, &Item::key);
        workspace_->markOutages(correlation_->outages(), failuresOf(*correlation_, keys));
    });
}

void FailurePlots::refresh(correlation::CorrelationPtr shown, bool withJobs) {
    const auto before = std::exchange(correlation_, std::move(shown));
    const bool newMarks = std::exchange(marked_, workspace_->litOutages(correlation_->outages())) != marked_;
    const bool newOverlay = std::exchange(withJobs_, withJobs) != withJobs;
    // The slider of the window changes neither the outages nor their counts.
    const bool newOutages = !before || before->reliability != correlation_->reliability;
    if (newOutages) {
        room_->setFigure(failures::room(correlation_->reliability));
    }
    if (newOutages || newMarks || newOverlay) {
        timeline_->setFigure(failures::timeline(correlation_->reliability, marked_, withJobs));
    }
    if (newOutages || newMarks) {
        between_->setFigure(correlation::betweenFailures(correlation_, marked_));
        pairs_->setFigure(correlation::pairGrid(correlation_, marked_));
        week_->setFigure(correlation::weekGrid(correlation_, marked_));
    }
}

} // namespace faultline::views
