#pragma once

#include "views/workspace/workspace.h"

#include <QLabel>
#include <QListView>
#include <QWidget>

namespace faultline::views {

/// Every file of the case, those with something wrong first. Opening one shows its text and its warnings.
class SourcesPanel : public QWidget {
    Q_OBJECT

public:
    explicit SourcesPanel(Workspace& workspace, QWidget* parent = nullptr);

    /// All the files in one table.
    void showDetails();

private:
    class Model;

    Workspace* workspace_;
    Model* model_;
    QLabel* summary_;
    QListView* list_;
};

} // namespace faultline::views
