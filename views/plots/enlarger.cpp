#include "views/plots/enlarger.h"

#include <QtWidgets>

namespace faultline::plots {
namespace {

class EnlargeButton : public QToolButton {
public:
    explicit EnlargeButton(QWidget* card) : QToolButton(card), card_(card) {
        setObjectName("enlarge");
        setProperty("quiet", true);
        setProperty("bare", true);
        setIcon(QIcon(":/icons/enlarge.svg"));
        setIconSize({12, 12});
        setFixedSize(20, 20);
        setFocusPolicy(Qt::NoFocus);
        setAccessibleName(tr("Fill the window"));
        setToolTip(tr("Fill the window, or go back (F11)"));
        connect(this, &QToolButton::clicked, this, [this] { enlarger()->toggle(card_); });
    }

protected:
    void showEvent(QShowEvent* event) override {
        QToolButton::showEvent(event);
        if (enlarger() == nullptr) {
            setEnabled(false);
            setIcon({});
        }
    }

private:
    Enlarger* enlarger() const {
        for (auto* above = card_; !above->isWindow(); above = above->parentWidget()) {
            if (auto* found = above->findChild<Enlarger*>(QString(), Qt::FindDirectChildrenOnly)) {
                return found;
            }
        }
        return nullptr;
    }

    QWidget* card_;
};

} // namespace

Enlarger::Enlarger(QWidget* room) : QObject(room), room_(room) {}

void Enlarger::toggle(QWidget* card) {
    if (card_ != nullptr) {
        restore();
        return;
    }
    if (card == nullptr || !room_->isAncestorOf(card)) {
        return;
    }
    card_ = card;
    card->installEventFilter(this);
    undo_.emplace_back([card, most = card->maximumSize()] { card->setMaximumSize(most); });
    card->setMaximumSize(QWIDGETSIZE_MAX, QWIDGETSIZE_MAX);
    if (!card->isAncestorOf(QApplication::focusWidget())) {
        card->setFocus();
    }
    for (auto* part = card; part != room_; part = part->parentWidget()) {
        squeezeAllBut(part);
    }
}

// The others are not hidden, and the card keeps its parent, since pages hide and show their own parts.
void Enlarger::squeezeAllBut(QWidget* kept) {
    auto* parent = kept->parentWidget();
    if (qobject_cast<QStackedWidget*>(parent) != nullptr || qobject_cast<QTabWidget*>(parent) != nullptr ||
        qobject_cast<QScrollArea*>(parent) != nullptr) {
        return;
    }
    auto* splitter = qobject_cast<QSplitter*>(parent);
    const auto* box = qobject_cast<QBoxLayout*>(parent->layout());
    for (auto* other : parent->findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (other == kept || other->isWindow() || other->property(staysProperty).toBool()) {
            continue;
        }
        undo_.emplace_back([other = QPointer(other), least = other->minimumSize(),
                            most = other->maximumSize(), enabled = other->isEnabled()] {
            if (other != nullptr) {
                other->setMaximumSize(most);
                other->setMinimumSize(least);
                other->setEnabled(enabled);
                other->setProperty(squeezedProperty, false);
            }
        });
        other->setProperty(squeezedProperty, true);
        // So that Tab passes it by.
        other->setEnabled(false);
        if (box != nullptr) {
            box->direction() == QBoxLayout::LeftToRight ? other->setFixedWidth(0) : other->setFixedHeight(0);
        }
    }
    if (splitter != nullptr) {
        undo_.emplace_back([splitter, state = splitter->saveState()] { splitter->restoreState(state); });
        QList<int> sizes(splitter->count());
        sizes[splitter->indexOf(kept)] = std::max(room_->width(), room_->height());
        splitter->setHandleWidth(0);
        splitter->setChildrenCollapsible(true);
        splitter->setSizes(sizes);
    }
}

void Enlarger::restore() {
    if (card_ != nullptr) {
        std::exchange(card_, nullptr)->removeEventFilter(this);
    }
    const auto steps = std::exchange(undo_, {});
    std::for_each(steps.rbegin(), steps.rend(), [](const auto& step) { step(); });
}

bool Enlarger::eventFilter(QObject* /*watched*/, QEvent* event) {
    // Later, since the card may be hidden because the window is being torn down.
    if (event->type() == QEvent::Hide && !event->spontaneous()) {
        QTimer::singleShot(0, this, [this] {
            if (card_ != nullptr && !card_->isVisible()) {
                restore();
            }
        });
    }
    return false;
}

QToolButton* enlargeButton(QWidget* card) {
    return new EnlargeButton(card);
}

} // namespace faultline::plots
