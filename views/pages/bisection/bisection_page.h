#pragma once

#include "core/features/bisect/feature.h"
#include "views/pages/bisection/start_form.h"
#include "views/pages/page.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"

#include <QComboBox>
#include <QPushButton>

namespace faultline::views {

/// The bisection in progress: its tree of rounds, the tests to run now, and each node's standing.
class BisectionPage : public Page {
    Q_OBJECT

public:
    explicit BisectionPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    QWidget* buildContent();
    QLayout* buildActions();
    void refresh() override;
    void listBisections(const bisect::Bisections& all);
    void showTests();
    /// Indexes into the status's open tests.
    std::vector<std::size_t> chosenTests() const;
    void showChosen();
    void mark(bool passed);
    void copyCommands();
    void copyCommand(std::size_t test);
    void change(const QString& label, std::function<void(bisect::Bisection&)> edit);

    bisect::StatusPtr status_;
    std::size_t bisections_ = 0;
    bool startingAnother_ = false;

    StartForm* form_;
    SectionView* remarks_;
    plots::FigureView* tree_;
    TableView* tests_;
    TableView* nodes_;
    QComboBox* command_;
    QComboBox* others_;
    QPushButton* undo_ = nullptr;
    QPushButton* copyAll_ = nullptr;
    std::vector<QPushButton*> markButtons_;
};

} // namespace faultline::views
