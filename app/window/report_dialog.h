#pragma once

#include "core/report/report.h"
#include "views/workspace/background.h"
#include "views/workspace/workspace.h"

#include <QCheckBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>

namespace faultline::window {

/// Picks a report's sections, shows its pages, and saves it in any form.
class ReportDialog : public QDialog {
    Q_OBJECT

public:
    ReportDialog(views::Workspace& workspace, QWidget* parent);

private:
    class Preview;
    report::Options options() const;
    void preview();
    void save();

    views::Workspace* workspace_;
    QLineEdit* title_;
    std::vector<QCheckBox*> parts_;
    QCheckBox* pseudonyms_;
    QLabel* pages_;
    QPushButton* save_;
    Preview* preview_;
    views::Background work_{this};
};

} // namespace faultline::window
