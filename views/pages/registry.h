#pragma once

#include "core/base/value.h"

#include <span>

class QWidget;

namespace faultline::views {

class Workspace;

struct PageEntry {
    /// Its key is the page's id, and its label is on the tab.
    Term name;
    QWidget* (*make)(Workspace& workspace);
};

/// In the order of the tabs.
std::span<const PageEntry> allPages();

} // namespace faultline::views
