#include "app/window/focus_ring.h"

#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {
namespace {

class Ring : public QWidget {
public:
    explicit Ring(QWidget* around) : QWidget(around) {
        setObjectName("focusRing");
        setAttribute(Qt::WA_TransparentForMouseEvents);
        around->installEventFilter(this);
        fit();
        show();
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() == QEvent::Resize) {
            fit();
        }
        return false;
    }

    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        // A primary button has the accent's own colour.
        const auto& theme = views::colours();
        painter.setPen(QPen(parent()->property("primary").toBool() ? theme.ink : theme.of(Tone::accent), 2));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 4, 4);
    }

private:
    void fit() {
        setGeometry(parentWidget()->rect());
        setMask(QRegion(rect()).subtracted(rect().adjusted(4, 4, -4, -4)));
    }
};

} // namespace

FocusRing::FocusRing(QObject* parent) : QObject(parent) {
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget*, QWidget* focused) { moveTo(focused); });
}

void FocusRing::moveTo(QWidget* focused) {
    if (ring_ != nullptr) {
        ring_->hide();
        std::exchange(ring_, nullptr)->deleteLater();
    }
    // Qt sets that attribute at the first Tab in a window.
    if (focused != nullptr && focused->window()->testAttribute(Qt::WA_KeyboardFocusChange) &&
        QApplication::mouseButtons() == Qt::NoButton && focused->window()->windowType() != Qt::Popup) {
        ring_ = new Ring(focused);
    }
}

} // namespace faultline::window
