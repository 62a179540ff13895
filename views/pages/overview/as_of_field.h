#pragma once

#include "views/workspace/workspace.h"

#include <QLineEdit>
#include <QWidget>

namespace faultline::views {

/// The one control that has verdicts judged on part of the evidence.
class AsOfField : public QWidget {
    Q_OBJECT

public:
    explicit AsOfField(Workspace& workspace, QWidget* parent = nullptr);

private:
    void showState();
    void take();

    Workspace* workspace_;
    QLineEdit* field_;
};

} // namespace faultline::views
