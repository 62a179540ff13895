#include "views/panels/time_overview.h"

#include "core/features/failures/present/figures.h"
#include "core/features/logs/present/describe.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

namespace faultline::views {

TimeOverview::TimeOverview(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), view_(named<plots::FigureView>("overview")) {
    view_->setCompact();
    view_->setBrushing(plots::FigureView::Brushing::live);
    view_->setMinimumHeight(40);
    view_->setMaximumHeight(92);
    layOutColumn(this, {view_}, {.margins = {10, 8, 10, 0}});
    bind(view_, workspace);
    connect(&workspace.lines(), &LogFeed::changed, this, &TimeOverview::refresh);
    connect(&workspace, &Workspace::outagesChanged, this, &TimeOverview::refresh);
    hide();
}

void TimeOverview::refresh() {
    // The outages and the lines come a moment apart, and drawing for both would slow a drag.
    if (workspace_->lines().isSelecting()) {
        return;
    }
    const auto& selection = workspace_->lines().selection();
    auto figure = selection ? logs::overview(selection) : Figure();
    if (const auto outages = workspace_->outages()) {
        figure = failures::withFailures(std::move(figure), *outages, workspace_->state().scope);
    }
    setVisible(!figure.title.empty() && figure.absence.empty());
    figure.title += " (UTC). Drag to select";
    view_->setFigure(std::move(figure));
}

} // namespace faultline::views
