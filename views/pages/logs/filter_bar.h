#pragma once

#include "views/workspace/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QTimer>
#include <QWidget>

namespace faultline::views {

/// Narrows the lines by text, severity, nodes, rack and file. Each control shows and sets the one selection.
class FilterBar : public QWidget {
    Q_OBJECT

public:
    explicit FilterBar(Workspace& workspace, QWidget* parent = nullptr);

private:
    void followState();
    void listChoices();
    void listFiles();
    void listRacks();
    void setQuery();
    void setNodes();
    /// Beside the control, and without a dialog, since it is mostly just half typed.
    static void complain(QWidget* control, std::string_view cause);

    Workspace* workspace_;
    QLineEdit* text_;
    QCheckBox* regex_;
    QComboBox* severity_;
    QLineEdit* nodes_;
    QComboBox* rack_;
    QComboBox* file_;
    QTimer typing_;
};

} // namespace faultline::views
