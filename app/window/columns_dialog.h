#pragma once

#include "views/workspace/workspace.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QPushButton>

namespace faultline::window {

/// Shows a table's first rows, lets the user say what each column is, and reads the table again so.
/// It deletes itself on closing.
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
    std::vector<Assignment> map() const;

    views::Workspace* workspace_;
    Source source_;
    /// Other unread tables with the same columns.
    std::vector<Source> alike_;
    std::vector<std::string> columns_;
    std::vector<QComboBox*> roles_;
    QCheckBox* lowerIsBetter_;
    QCheckBox* applyToAlike_;
    QComboBox* decimal_;
    QComboBox* dates_;
    QPushButton* read_ = nullptr;
};

} // namespace faultline::window
