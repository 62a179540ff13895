#include "app/window/window_keys.h"

#include <QtWidgets>

namespace faultline::window {

WindowKeys::WindowKeys(QWidget* window) : QObject(window) {
    connect(qApp, &QApplication::focusChanged, this, [this, window](QWidget*, QWidget* focused) {
        if (qobject_cast<QLineEdit*>(focused) != nullptr && focused->window() == window) {
            focused->installEventFilter(this);
        }
    });
}

bool WindowKeys::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::ShortcutOverride) {
        return false;
    }
    // On X11 these four are the editing keys of Emacs.
    static const QList<QKeyCombination> swallowed = {Qt::CTRL | Qt::Key_B, Qt::CTRL | Qt::Key_D,
                                                     Qt::CTRL | Qt::Key_E, Qt::CTRL | Qt::Key_K};
    const auto& key = dynamic_cast<QKeyEvent&>(*event);
    const bool isUndo = key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo);
    if (isUndo ? !qobject_cast<QLineEdit*>(watched)->isModified()
               : swallowed.contains(key.keyCombination())) {
        event->ignore();
        return true;
    }
    return false;
}

} // namespace faultline::window
