#pragma once

#include "core/cluster/settings.h"
#include "views/workspace/workspace.h"

#include <QDialog>
#include <QLineEdit>

namespace faultline::window {

/// A field for every setting of the case as a whole, from its declaration. It deletes itself on closing.
class SettingsDialog : public QDialog {
    Q_OBJECT

public:
    SettingsDialog(views::Workspace& workspace, QWidget* parent);

    void accept() override;

private:
    views::Workspace* workspace_;
    std::vector<std::pair<const Setting*, QLineEdit*>> fields_;
};

} // namespace faultline::window
