#pragma once

#include "core/features/bisect/bisection.h"
#include "views/workspace/workspace.h"

class QPushButton;

namespace faultline::views {

/// Changes the case's bisections as one step of the workspace's history. If `change` throws or changes
/// nothing, there is no step.
void changeBisections(Workspace& workspace, const QString& label,
                      std::function<void(Workbench&, const Settings&)> change);

/// Starts a bisection of the group's nodes, or resumes an unfinished one, and turns to its page.
void bisectGroup(Workspace& workspace, GroupId group);

/// "Bisect this rack", with the word for the group's own level.
QString bisectLabel(const Workspace& workspace, GroupId group);

/// It shows while a group is in focus, and bisects that group.
QPushButton* bisectFocusButton(Workspace& workspace);

} // namespace faultline::views
