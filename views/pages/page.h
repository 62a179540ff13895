#pragma once

#include "views/workspace/workspace.h"

#include <QStackedWidget>

class QLabel;

namespace faultline::views {

/// A page follows its results only while it is on show, so that a drag on one never pays for the others.
/// Until they have arrived for the snapshot, a notice covers it.
class Page : public QStackedWidget {
public:
    /// The property of the card that F11 enlarges when no other has the focus.
    static constexpr const char* mainCardProperty = "mainCard";

    Page(Workspace& workspace, QWidget* parent);

    /// That of the face on show, so that a hidden one costs no room.
    QSize minimumSizeHint() const override;

protected:
    /// Names the analyses that refresh() reads. A page that names none is refreshed with each request.
    template <auto... analyses>
    void follow() {
        disconnect(withRequest_);
        workspace_->results().follow<analyses...>(this, [this] { invalidate(); });
    }
    /// In refresh(), it is never null for an analysis that the page follows.
    template <auto analysis>
    auto result() const {
        return workspace_->results().of<analysis>();
    }

    /// Brings everything on the page up to date with the workspace.
    virtual void refresh() = 0;
    void invalidate();
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    Workspace& workspace() const { return *workspace_; }

private:
    Workspace* workspace_;
    QLabel* notice_;
    QMetaObject::Connection withRequest_;
    bool stale_ = true;
};

} // namespace faultline::views
