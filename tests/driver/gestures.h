// Real clicks on buttons and menus that are found by name or by text.
#pragma once

#include "tests/driver/window_driver.h"

#include <QTest>
#include <QtWidgets>

namespace faultline::testing {

inline void clickButton(WindowDriver& user, const char* name) {
    user.clickOn(user.find<QAbstractButton>(name));
}

/// The button on screen whose text starts so.
inline void clickText(WindowDriver& user, const QString& text) {
    for (auto* button : user.window.findChildren<QAbstractButton*>()) {
        if (button->isVisible() && button->text().remove('&').startsWith(text)) {
            user.clickOn(*button);
            return;
        }
    }
    fail("no button on screen says '{}'", text.toStdString());
}

/// Runs `open`, and clicks the entry that holds `text` in the menu that comes up.
inline void clickInMenu(WindowDriver& user, const QString& text, const std::function<void()>& open) {
    bool clicked = false;
    const auto answer = [&] {
        auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
        if (menu == nullptr) {
            return;
        }
        for (auto* action : menu->actions()) {
            if (action->text().contains(text)) {
                clicked = true;
                QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
                return;
            }
        }
        menu->close();
    };
    QTimer watcher;
    QObject::connect(&watcher, &QTimer::timeout, answer);
    watcher.start(5);
    open();
    answer();
    if (!clicked) {
        fail("no menu offered '{}'", text.toStdString());
    }
    user.settle();
}

inline std::string clipboardText() {
    return QApplication::clipboard()->text().toStdString();
}

} // namespace faultline::testing
