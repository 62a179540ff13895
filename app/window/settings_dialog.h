#pragma once

#include "core/cluster/settings.h"
#include "views/workspace/workspace.h"

#include <QDialog>
#include <QLineEdit>
#include <QListWidget>

namespace faultline::window {

/// A field for every setting of the case as a whole, from its declaration, in groups. It deletes itself on
/// closing.
class SettingsDialog : public QDialog {
    Q_OBJECT

public:
    SettingsDialog(views::Workspace& workspace, QWidget* parent);

    void accept() override;

private:
    struct Row {
        const Setting* setting;
        QWidget* whole;
        /// Empty for the default.
        std::function<QString()> value;
    };

    Row makeRow(const Setting& setting) const;
    void showRows();

    views::Workspace* workspace_;
    QLineEdit* search_;
    QListWidget* groups_;
    std::vector<Row> rows_;
};

} // namespace faultline::window
