#pragma once

#include "app/cli/desktop.h"
#include "app/window/commands.h"
#include "app/window/focus_ring.h"
#include "app/window/window_keys.h"
#include "app/window/workbench_view.h"
#include "views/workspace/workspace.h"

#include <QLabel>
#include <QMainWindow>
#include <QStackedWidget>

namespace faultline::window {

/// The shell: its menus, the welcome or the open case, and whatever is dropped on it.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    void start(const cli::WindowRequest& request);
    views::Workspace& workspace() { return workspace_; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void buildToolBar();
    void followCase();
    void tellOfImport(const std::vector<Source>& outcome);

    views::Workspace workspace_;
    Commands* commands_;
    QStackedWidget* screens_;
    WorkbenchView* view_;
    Banner* banner_;
    QLabel* simulated_;
    QWidget* export_ = nullptr;
    FocusRing focusRing_{this};
    WindowKeys keys_{this};
    /// An import's outcome, until the snapshot that holds it is in.
    std::vector<Source> justImported_;
};

} // namespace faultline::window
