#pragma once

#include "core/cluster/settings.h"

class QComboBox;

// The wiring that every page shares: each of these ties a widget to the workspace, both ways.
namespace faultline::plots {
class FigureView;
}

namespace faultline::views {

class ControlPanel;
class SectionView;
class TableView;
class Workspace;

/// Puts its figures on the one axis of time. bind() does so too.
void shareTime(plots::FigureView* view, Workspace& workspace);

/// A click sets the focus, the focus is highlighted, a brush sets the scope, and a drag is one undoable step.
void bind(plots::FigureView* view, Workspace& workspace);
void bind(TableView* view, Workspace& workspace);
void bind(SectionView* view, Workspace& workspace);
void bind(ControlPanel* panel, Workspace& workspace);

/// For a setting with choices.
QComboBox* choiceBox(const Setting& setting, Workspace& workspace);

} // namespace faultline::views
