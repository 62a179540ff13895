#pragma once

#include "core/features/verdicts/timeline.h"
#include "core/workbench/inspection.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"
#include "views/workspace/background.h"
#include "views/workspace/workspace.h"

#include <QFrame>
#include <QLabel>
#include <QPushButton>
#include <QTimer>

namespace faultline::views {

/// All that is known of the focused node, group or run, with the lines that it rests on.
class Inspector : public QFrame {
    Q_OBJECT

public:
    explicit Inspector(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh();
    void present(const Inspection& inspection);

    Workspace* workspace_;
    QLabel* name_;
    QLabel* place_;
    QLabel* status_;
    QPushButton* narrow_;
    plots::FigureView* timeline_;
    verdicts::TimelinePtr moments_;
    SectionView* body_;
    QTimer delay_;
    Background work_{this};
};

} // namespace faultline::views
