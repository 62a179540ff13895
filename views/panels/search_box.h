#pragma once

#include "views/workspace/workspace.h"

#include <QLineEdit>

namespace faultline::views {

/// A node's or a group's name focuses it; a hostlist narrows the scope to its nodes.
class SearchBox : public QLineEdit {
    Q_OBJECT

public:
    explicit SearchBox(Workspace& workspace, QWidget* parent = nullptr);

private:
    void search();

    Workspace* workspace_;
};

} // namespace faultline::views
