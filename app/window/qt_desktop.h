#pragma once

#include "app/cli/desktop.h"
#include "core/base/files.h"

class QApplication;

namespace faultline::window {

/// The window and the plots, for the command line. Qt starts only when one of them is needed.
class QtDesktop : public cli::Desktop {
public:
    QtDesktop();
    ~QtDesktop() override;

    std::string obstacle() const override;
    int openWindow(const cli::WindowRequest& request) override;
    report::Renderer renderer() override;

private:
    void startQt();
    void startOffscreen();

    std::optional<TemporaryFolder> runtimeFolder_;
    std::unique_ptr<QApplication> application_;
};

} // namespace faultline::window
