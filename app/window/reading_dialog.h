#pragma once

#include "views/workspace/workspace.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace faultline::window {

/// Reads a source again, with what the command line gives as options: its format, node, zone and so on. It
/// deletes itself on closing.
class ReadingDialog : public QDialog {
    Q_OBJECT

public:
    ReadingDialog(views::Workspace& workspace, const Source& source, QWidget* parent);

    void accept() override;

private:
    ReadOptions typed() const;

    views::Workspace* workspace_;
    Source source_;
    /// The other sources of its format.
    std::vector<Source> alike_;
    QComboBox* format_;
    QLineEdit* host_;
    QComboBox* zone_;
    QLineEdit* year_;
    QComboBox* dates_;
    QComboBox* decimal_;
    QLineEdit* origin_;
    QComboBox* offsetUnit_;
    QCheckBox* applyToAlike_;
};

} // namespace faultline::window
