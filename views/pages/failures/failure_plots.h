#pragma once

#include "core/features/correlation/present/figures.h"
#include "views/plots/figure_view.h"
#include "views/workspace/workspace.h"

#include <QWidget>

namespace faultline::views {

/// The five linked plots. What is picked in one is marked in all; what is swept out in the timeline or the
/// room becomes the scope.
class FailurePlots : public QWidget {
    Q_OBJECT

public:
    explicit FailurePlots(Workspace& workspace, QWidget* parent = nullptr);

    void refresh(correlation::CorrelationPtr shown, bool withJobs);

private:
    using FailuresOf = failures::OutageIndexes (*)(const correlation::Correlation&, correlation::Keys);
    void markPicked(plots::FigureView* view, FailuresOf failuresOf);

    Workspace* workspace_;
    /// What is drawn.
    correlation::CorrelationPtr correlation_;
    failures::OutageIndexes marked_;
    bool withJobs_ = false;
    plots::FigureView* timeline_;
    plots::FigureView* room_;
    plots::FigureView* between_;
    plots::FigureView* pairs_;
    plots::FigureView* week_;
};

} // namespace faultline::views
