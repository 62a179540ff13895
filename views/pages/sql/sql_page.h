#pragma once

#include "views/widgets/table_view.h"
#include "views/workspace/background.h"
#include "views/workspace/workspace.h"

#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QWidget>

namespace faultline::views {

/// A console for queries that only read the case.
class SqlPage : public QWidget {
    Q_OBJECT

public:
    explicit SqlPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void run();

    Workspace* workspace_;
    QPlainTextEdit* editor_;
    QPushButton* cancel_;
    QLabel* status_;
    TableView* result_;
    Background work_{this};
};

} // namespace faultline::views
