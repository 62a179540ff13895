#pragma once

#include "core/features/verdicts/verdicts.h"
#include "views/pages/overview/comparison_tab.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/widgets/tally_bar.h"

#include <QListWidget>
#include <QTabWidget>

namespace faultline::views {

/// The findings, a verdict for every node, and what to do.
class OverviewPage : public Page {
    Q_OBJECT

public:
    explicit OverviewPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh() override;
    void changeEvent(QEvent* event) override;
    QWidget* buildFindings();
    QWidget* buildNotes();
    void showFindings();
    void fillTab();

    verdicts::VerdictsPtr verdicts_;
    std::vector<findings::Finding> findings_;
    TallyBar* tally_;
    QListWidget* list_;
    plots::FigureView* map_;
    QTabWidget* tabs_;
    TableView* table_;
    SectionView* actions_;
    SectionView* coverage_;
    TableView* notes_;
    ComparisonTab* comparison_;
    TableView* history_;
};

} // namespace faultline::views
