#pragma once

#include "views/workspace/workspace.h"

#include <QDialog>

namespace faultline::window {

/// A source's text, at the line that a claim rests on, with what was made of it. It deletes itself on
/// closing.
class SourceDialog : public QDialog {
    Q_OBJECT

public:
    /// Line 0 opens it at its start.
    SourceDialog(views::Workspace& workspace, Evidence place, QWidget* parent);
};

} // namespace faultline::window
