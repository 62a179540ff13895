#pragma once

#include "core/catalog/checks.h"
#include "views/workspace/workspace.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QTableWidget>

namespace faultline::views {

/// Edits the health checks of a case, and saves them as a script.
class ChecksDialog : public QDialog {
    Q_OBJECT

public:
    /// Shows it, or the mistake in the user's file of checks.
    static void offer(Workspace& workspace, QWidget* parent);
    void accept() override;

private:
    ChecksDialog(Workspace& workspace, QWidget* parent);
    QWidget* buildList();
    QWidget* buildForm();
    QLayout* buildFoot();
    void showCheck(int row);
    /// From the form into the list. Throws if it holds a mistake.
    void takeForm();
    /// Runs `step` after takeForm(), and shows any mistake. False if there was one.
    bool attempt(const std::function<void()>& step);
    void addCheck();
    void removeCheck();
    void saveScript();

    Workspace* workspace_;
    catalog::CheckList base_;
    catalog::CheckList checks_;
    /// The check in the form; -1 for none.
    int shown_ = -1;
    QListWidget* list_;
    QPushButton* remove_;
    QLineEdit* name_;
    QLineEdit* title_;
    QComboBox* illness_;
    QComboBox* action_;
    QLineEdit* command_;
    QTableWidget* thresholds_;
    QPlainTextEdit* test_;
    QComboBox* scheduler_;
};

} // namespace faultline::views
