#pragma once

#include "views/workspace/workspace.h"

#include <QToolButton>

namespace faultline::views {

/// The engineer's word over the analysis: another class for the marked outages, or a window of maintenance.
class OverruleButton : public QToolButton {
    Q_OBJECT

public:
    explicit OverruleButton(Workspace& workspace, QWidget* parent = nullptr);

private:
    void fillMenu();

    Workspace* workspace_;
};

} // namespace faultline::views
