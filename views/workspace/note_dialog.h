#pragma once

#include "core/findings/note.h"

class QWidget;

namespace faultline::views {

class Workspace;

/// Opens a dialog to write or change a note, and keeps the result in the case. One on nodes can overrule
/// their verdicts.
void editNote(Workspace& workspace, const Note& note, QWidget* parent);

/// A new note on what is in focus: some outages, a node or a group. With no focus, on the selection.
Note noteOnFocus(const Workspace& workspace);

} // namespace faultline::views
