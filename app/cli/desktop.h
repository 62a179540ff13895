#pragma once

#include "core/report/report.h"

namespace faultline::cli {

/// What the window is to open with.
struct WindowRequest {
    /// One case, or data to import.
    std::vector<std::filesystem::path> inputs;
    ReadOptions options;
    /// Applied over the case's own settings.
    std::function<void(Settings&)> adjust;
    Scope scope;
    bool demo = false;
};

/// What the command line needs from Qt. This base class serves the build without Qt.
class Desktop {
public:
    virtual ~Desktop() = default;

    /// Why no window can open; empty if one can.
    virtual std::string obstacle() const { return "this build has no window"; }
    /// Runs until the window closes, and gives the exit status.
    virtual int openWindow(const WindowRequest& /*request*/) { return 2; }
    virtual report::Renderer renderer() { return {}; }
};

} // namespace faultline::cli
