#pragma once

#include "core/features/correlation/correlation.h"
#include "views/pages/failures/failure_lists.h"
#include "views/pages/failures/failure_plots.h"
#include "views/pages/page.h"
#include "views/widgets/control_panel.h"
#include "views/widgets/section_view.h"
#include "views/workspace/background.h"

#include <QCheckBox>

namespace faultline::views {

/// Outages and what they share. The counts follow a slider at once, and the p-values come when they are
/// ready.
class FailuresPage : public Page {
    Q_OBJECT

public:
    explicit FailuresPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh() override;
    void startJudging();
    void showNumbers();

    correlation::CorrelationPtr correlation_;
    correlation::SignificancePtr significance_;
    double permutations_ = 0;
    SectionView* summary_;
    FailurePlots* plots_;
    FailureLists* lists_;
    ControlPanel* controls_;
    QCheckBox* jobs_;
    Background judging_{this};
};

} // namespace faultline::views
