#include "views/pages/page.h"

#include "views/widgets/theme.h"

#include <QLabel>

namespace faultline::views {

Page::Page(Workspace& workspace, QWidget* parent)
    : QStackedWidget(parent), workspace_(&workspace), notice_(plainLabel({}, "soft")),
      withRequest_(connect(&workspace, &Workspace::requestChanged, this, &Page::invalidate)) {
    notice_->setParent(this);
    notice_->setObjectName("waiting");
    notice_->setAlignment(Qt::AlignCenter);
    notice_->setWordWrap(true);
    notice_->hide();
    connect(&workspace, &Workspace::choiceChanged, this, &Page::invalidate);
    connect(&workspace, &Workspace::snapshotChanged, this, [this] {
        notice_->setText(tr("Working…"));
        invalidate();
    });
    connect(&workspace.results(), &Results::failed, notice_, &QLabel::setText);
}

QSize Page::minimumSizeHint() const {
    return currentWidget() != nullptr ? currentWidget()->minimumSizeHint() : QSize();
}

void Page::invalidate() {
    const bool waits = !workspace_->results().hasAllFor(this);
    stale_ = waits || !isVisible();
    // What is under the notice is of an earlier snapshot, so it must not be used.
    if (notice_->isHidden() == waits && currentWidget() != nullptr) {
        currentWidget()->setVisible(!waits);
        notice_->setVisible(waits);
    }
    if (!stale_) {
        refresh();
    }
}

void Page::showEvent(QShowEvent* event) {
    if (stale_) {
        invalidate();
    }
    QStackedWidget::showEvent(event);
}

void Page::resizeEvent(QResizeEvent* event) {
    notice_->setGeometry(rect());
    QStackedWidget::resizeEvent(event);
}

} // namespace faultline::views
