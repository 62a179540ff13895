#pragma once

#include "views/workspace/workspace.h"

#include <QDialog>
#include <QLineEdit>
#include <QMenuBar>
#include <QTreeWidget>

namespace faultline::window {

/// Finds any command of the menus, a rack or a node by a few typed letters. It deletes itself on closing.
class CommandPalette : public QDialog {
    Q_OBJECT

public:
    CommandPalette(const QMenuBar& menus, views::Workspace& workspace, QWidget* parent);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Entry {
        QString label;
        /// Its keys, or what it is.
        QString note;
        std::function<void()> run;
    };

    void addCommands(const QMenu& menu, const QString& path);
    void narrow();
    void run(int row);

    QLineEdit* typed_;
    QTreeWidget* list_;
    std::vector<Entry> entries_;
    /// The places in `entries_` of the list's rows.
    std::vector<std::size_t> listed_;
};

} // namespace faultline::window
