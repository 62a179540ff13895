#pragma once

#include "core/features/fabric/present/describe.h"
#include "core/features/fabric/present/tier_figure.h"
#include "core/features/parts/parts.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"

class QTabWidget;

namespace faultline::views {

/// What a technician touches: the cables and switches of the fabric, the cards, and their versions. The
/// figure and the text beside the lists follow the one item that is chosen.
class HardwarePage : public Page {
    Q_OBJECT

public:
    explicit HardwarePage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh() override;
    void connectLists();
    void connectFabric();
    void showLists(const Scope& scope);
    void showChosen(const std::string& key, const Scope& scope);
    void showFabric(const Scope& scope, std::optional<fabric::TierFigure::Mark> chosen);
    void choose(const std::string& key);
    /// Turns to a list that has the chosen item, unless the one on show has it.
    void turnTo(TableView* list, std::size_t row, const std::string& key);

    fabric::DiagnosisPtr fabric_;
    parts::PartsPtr parts_;
    Scope listedFor_;
    std::optional<std::string> shownKey_;
    /// The rows of the lists.
    std::vector<WorkItem> workItems_;
    fabric::Shown listed_;
    std::vector<parts::CardAt> listedCards_;
    std::shared_ptr<const std::vector<fabric::TierFigure::Mark>> marks_;

    plots::FigureView* tiers_;
    plots::FigureView* life_;
    QStackedWidget* figures_;
    SectionView* item_;
    TableView* work_;
    TableView* cables_;
    TableView* switches_;
    TableView* cards_;
    TableView* versions_;
    TableView* changes_;
    QTabWidget* lists_;
};

} // namespace faultline::views
