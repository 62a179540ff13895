#pragma once

#include "core/features/verdicts/opening.h"
#include "views/pages/overview/comparison_tab.h"
#include "views/pages/overview/finding_list.h"
#include "views/pages/overview/pattern_bar.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/widgets/tally_bar.h"

#include <QMenu>
#include <QTabWidget>

namespace faultline::views {

/// What the evidence says, a verdict for every node, and what to do.
class OverviewPage : public Page {
    Q_OBJECT

public:
    explicit OverviewPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh() override;
    QWidget* buildFindings();
    QWidget* buildNotes();
    QWidget* buildHostlistButton();
    void showOpening(verdicts::Opening opening);
    void showCount(int card);
    void fillHostlistMenu();
    void fillTab();

    verdicts::VerdictsPtr verdicts_;
    std::vector<verdicts::Opening::Count> counts_;
    TallyBar* tally_;
    FindingList* list_;
    PatternBar* offer_;
    QMenu* hostlists_;
    plots::FigureView* evidence_;
    plots::FigureView* map_;
    QTabWidget* tabs_;
    TableView* table_;
    SectionView* actions_;
    SectionView* coverage_;
    TableView* notes_;
    ComparisonTab* comparison_;
    TableView* history_;
    Background work_{this};
};

} // namespace faultline::views
