#include "views/pages/page.h"

#include "views/workspace/workspace.h"

namespace faultline::views {

Page::Page(Workspace& workspace, QWidget* parent) : QStackedWidget(parent), workspace_(&workspace) {
    connect(&workspace, &Workspace::answersChanged, this, &Page::invalidate);
    connect(&workspace, &Workspace::choiceChanged, this, &Page::invalidate);
}

void Page::invalidate() {
    stale_ = !isVisible();
    if (!stale_) {
        refresh();
    }
}

void Page::showEvent(QShowEvent* event) {
    if (std::exchange(stale_, false)) {
        refresh();
    }
    QStackedWidget::showEvent(event);
}

} // namespace faultline::views
