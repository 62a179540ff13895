#pragma once

#include "core/features/outliers/grade.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"
#include "views/widgets/control_panel.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/widgets/tally_bar.h"

#include <QComboBox>
#include <QPushButton>

namespace faultline::views {

/// One test at a time: its counts, plots, thresholds, table and map.
class OutliersPage : public Page {
    Q_OBJECT

public:
    explicit OutliersPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    QWidget* buildContent();
    QWidget* buildChoices();
    void connectParts();
    void refresh() override;
    void listTests();
    void offerBaseline();
    void narrowTable(int card);
    void resetLines();

    outliers::GradingPtr test_;

    QComboBox* tests_;
    QComboBox* better_;
    QPushButton* suggestion_;
    TallyBar* tally_;
    plots::FigureView* histogram_;
    plots::FigureView* ranked_;
    plots::FigureView* map_;
    ControlPanel* controls_;
    SectionView* remarks_;
    TableView* table_;
    QWidget* plotRow_ = nullptr;
};

} // namespace faultline::views
