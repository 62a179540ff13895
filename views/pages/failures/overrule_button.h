#pragma once

#include "views/workspace/workspace.h"

#include <QToolButton>

namespace faultline::views {

/// Lets the user overrule the analysis: another class for the marked outages, or a window of maintenance.
class OverruleButton : public QToolButton {
    Q_OBJECT

public:
    explicit OverruleButton(Workspace& workspace, QWidget* parent = nullptr);

private:
    void fillMenu();

    Workspace* workspace_;
};

} // namespace faultline::views
