#include "app/window/page_area.h"

#include <QEvent>

namespace faultline::window {

PageArea::PageArea(QWidget* page, QWidget* parent) : QScrollArea(parent) {
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidget(page);
    page->setAutoFillBackground(false);
}

// A resizable QScrollArea would give a page with wrapped text its preferred height, and not its least.
void PageArea::fit() {
    if (widget() != nullptr) {
        // A page that must be scrolled anyway need not be cramped too.
        constexpr int roomyHeight = 540;
        auto least = widget()->minimumSizeHint();
        least.setHeight(least.height() > height() ? std::max(least.height(), roomyHeight) : 0);
        widget()->resize(viewport()->size().expandedTo(least));
    }
}

bool PageArea::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest ||
        event->type() == QEvent::Show) {
        fit();
    }
    return QScrollArea::viewportEvent(event);
}

bool PageArea::eventFilter(QObject* watched, QEvent* event) {
    if (watched == widget() && event->type() == QEvent::LayoutRequest) {
        fit();
    }
    return QScrollArea::eventFilter(watched, event);
}

} // namespace faultline::window
