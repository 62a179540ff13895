#pragma once

#include "core/workbench/time_overview.h"
#include "views/plots/figure_view.h"
#include "views/workspace/workspace.h"

#include <QWidget>

namespace faultline::views {

/// The strip above the pages, in which a drag with Shift selects a time. It also gives the axis of time its
/// span and its flags. It hides while the case has no time.
class TimeOverview : public QWidget {
public:
    explicit TimeOverview(Workspace& workspace, QWidget* parent = nullptr);

    /// Whether the user wants to see it.
    void setWanted(bool wanted);

private:
    void refresh();
    void followVerdicts();
    void openFlag(std::size_t flag);

    Workspace* workspace_;
    plots::FigureView* view_;
    bool wanted_ = true;
    DatedRecordsPtr records_;
    std::vector<CaseFlags::Target> targets_;
    Background work_{this};
};

} // namespace faultline::views
