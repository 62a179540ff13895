#pragma once

#include <QStackedWidget>

namespace faultline::views {

class Workspace;

/// A page follows the answers only while it is on show, so that a drag on one never pays for the others.
class Page : public QStackedWidget {
public:
    Page(Workspace& workspace, QWidget* parent);

protected:
    /// Brings everything on the page up to date with the workspace.
    virtual void refresh() = 0;
    void invalidate();
    void showEvent(QShowEvent* event) override;
    Workspace& workspace() const { return *workspace_; }

private:
    Workspace* workspace_;
    bool stale_ = true;
};

} // namespace faultline::views
