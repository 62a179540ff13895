#pragma once

#include "core/report/report.h"
#include "views/workspace/background.h"
#include "views/workspace/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>

namespace faultline::window {

/// Picks a report's form and sections, shows its pages, and saves it in any format.
class ReportDialog : public QDialog {
    Q_OBJECT

public:
    ReportDialog(views::Workspace& workspace, QWidget* parent);

private:
    class Preview;
    QWidget* makeSectionList();
    void fillNodeField();
    report::Form form() const;
    report::Options options() const;
    bool onlySelection() const;
    /// What the user has yet to choose; empty if the report can be made.
    QString obstacle() const;
    void preview();
    void save();

    views::Workspace* workspace_;
    QComboBox* form_;
    QLineEdit* node_;
    QLineEdit* title_;
    QWidget* sections_ = nullptr;
    std::vector<QCheckBox*> parts_;
    QCheckBox* onlySelection_;
    QLabel* selection_;
    QCheckBox* pseudonyms_;
    QLabel* pages_;
    QPushButton* save_;
    Preview* preview_;
    views::Background work_{this};
};

} // namespace faultline::window
