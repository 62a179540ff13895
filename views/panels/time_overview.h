#pragma once

#include "views/plots/figure_view.h"
#include "views/workspace/workspace.h"

#include <QWidget>

namespace faultline::views {

/// The strip above the pages: all of the case's time, in which a drag selects a stretch.
/// It hides while nothing is on the clock.
class TimeOverview : public QWidget {
public:
    explicit TimeOverview(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();

    Workspace* workspace_;
    plots::FigureView* view_;
};

} // namespace faultline::views
