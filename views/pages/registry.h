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
    /// The heading of the tabs that it stands among. May be empty.
    std::string_view group;
    /// The file in docs/ that describes it, without its ending.
    std::string_view manual;
    /// Whether the case has anything for it. It must be quick. Null for a page that always has.
    bool (*hasData)(Workspace& workspace) = nullptr;
    /// If not, the time overview gives it its room in a low window.
    bool isAboutTime = true;
};

/// In the order of the tabs.
std::span<const PageEntry> allPages();

} // namespace faultline::views
