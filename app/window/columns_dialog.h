#pragma once

#include "views/workspace/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QPushButton>

class QLabel;

namespace faultline::window {

/// Lists a table's columns with their first cells, lets the user say what each is, and reads the table again
/// so. It deletes itself on closing.
class ColumnsDialog : public QDialog {
    Q_OBJECT

public:
    /// Does nothing if the source is not a table.
    static void offer(views::Workspace& workspace, const Source& source, QWidget* parent);

    void accept() override;

private:
    ColumnsDialog(views::Workspace& workspace, const Source& source, const ingest::TablePreview& preview,
                  QWidget* parent);

    QWidget* buildPreview(const ingest::TablePreview& preview);
    QLayout* buildOptions();
    void findAlike();
    void followRoles();
    std::vector<Assignment> map() const;
    /// Those that were given before, and those that the user has changed here.
    std::vector<Assignment> directions() const;

    views::Workspace* workspace_;
    Source source_;
    /// Other unread tables with the same columns.
    std::vector<Source> alike_;
    std::vector<std::string> columns_;
    /// These three have an entry for each column that is listed.
    std::vector<QComboBox*> roles_;
    std::vector<QComboBox*> directions_;
    std::vector<int> firstDirections_;
    QLabel* standing_;
    QCheckBox* applyToAlike_;
    QComboBox* decimal_;
    QComboBox* dates_;
    QPushButton* read_ = nullptr;
};

} // namespace faultline::window
