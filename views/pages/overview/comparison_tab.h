#pragma once

#include "core/features/comparison/comparison.h"
#include "views/widgets/table_view.h"
#include "views/workspace/background.h"
#include "views/workspace/workspace.h"

#include <QComboBox>

namespace faultline::views {

/// The verdicts before a round of tests against those since, or another case's against this one's.
class ComparisonTab : public TableView {
    Q_OBJECT

public:
    explicit ComparisonTab(Workspace& workspace, QWidget* parent = nullptr);
    void refresh();

private:
    void chooseCase();
    void compare();

    Workspace* workspace_;
    std::shared_ptr<const Snapshot> listed_;
    std::vector<Time> splits_;
    /// The verdicts of the other case, if one was chosen. It comes after the splits in the list.
    verdicts::VerdictsPtr other_;
    QComboBox* against_;
    QLabel* counts_;
    Background work_{this};
};

} // namespace faultline::views
