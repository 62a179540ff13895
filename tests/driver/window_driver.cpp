#include "tests/driver/window_driver.h"

#include "views/plots/qt_text.h"

#include <QPushButton>
#include <QTest>
#include <QtWidgets>

#include <algorithm>

namespace faultline::testing {
namespace {

void sendMouse(QWidget* target, QEvent::Type type, QPoint position, Qt::MouseButtons held,
               Qt::KeyboardModifiers keys = {}) {
    QMouseEvent event(type, position, target->mapToGlobal(position),
                      type == QEvent::MouseMove ? Qt::NoButton : Qt::LeftButton, held, keys);
    QApplication::sendEvent(target, &event);
}

bool forgetPreferences() {
    QSettings().clear();
    return true;
}

QWindow* frontWindow() {
    for (auto* widget : {QApplication::activePopupWidget(), QApplication::activeModalWidget(),
                         QApplication::activeWindow()}) {
        if (widget != nullptr) {
            return widget->windowHandle();
        }
    }
    fail("no window takes keys");
}

} // namespace

void waitWhile(const std::function<bool()>& busy) {
    const QDeadlineTimer deadline(120'000);
    // Several calm turns in a row, since finished work may start more from a timer.
    for (int calm = 0; calm < 3 && !deadline.hasExpired(); calm = busy() ? 0 : calm + 1) {
        QApplication::processEvents();
        QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
        if (busy()) {
            QThread::usleep(50);
        }
    }
}

WindowDriver::WindowDriver(Run run) : isFirstRun(run == Run::first && forgetPreferences()) {
    window.resize(1366, 768);
    window.show();
    if (!QTest::qWaitForWindowActive(&window)) {
        fail("the window did not open");
    }
}

void WindowDriver::settle() {
    waitWhile([&] {
        return !workspace.isIdle() ||
               !std::ranges::all_of(window.findChildren<views::Background*>(), &views::Background::isIdle);
    });
}

void WindowDriver::drop(const std::filesystem::path& path, const QString& page) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(qs(path.string()))});
    QDragEnterEvent enter({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QDropEvent dropped({600, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &dropped);
    settle();
    if (!page.isEmpty()) {
        showPage(page);
    }
}

void WindowDriver::trigger(const char* action) {
    window.findChild<QAction*>(action)->trigger();
    settle();
}

void WindowDriver::withFileDialog(const std::filesystem::path& answer, const std::function<void()>& action) {
    QTimer watcher;
    QObject::connect(&watcher, &QTimer::timeout, [&] {
        if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
            dialog->findChild<QLineEdit*>("fileNameEdit")->setText(qs(answer.string()));
            static_cast<QDialog*>(dialog)->accept();
        }
    });
    watcher.start(5);
    action();
    settle();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window)) {
        fail("the window did not come back");
    }
}

void WindowDriver::exportReport(const std::filesystem::path& path) {
    if (window.findChild<QPushButton*>("saveReport") == nullptr) {
        trigger("export");
    }
    withFileDialog(path, [&] { find<QPushButton>("saveReport").click(); });
}

void WindowDriver::showPage(const QString& title) {
    QTest::mouseClick(&find<QToolButton>("tab." + title.toLower()), Qt::LeftButton);
    settle();
}

void WindowDriver::choose(const char* box, const QString& entry) {
    auto& combo = find<QComboBox>(box);
    const int row = combo.findText(entry, Qt::MatchStartsWith);
    if (row < 0) {
        fail("{} has no entry {}", box, entry.toStdString());
    }
    combo.setCurrentIndex(row);
    emit combo.activated(row);
    emit combo.textActivated(combo.itemText(row));
    settle();
}

void WindowDriver::pressKeys(const QKeySequence& keys) {
    // With no window manager, nothing gives the focus back when a dialog closes.
    if (QApplication::activeWindow() == nullptr && QApplication::activeModalWidget() == nullptr) {
        window.activateWindow();
        settle();
    }
    QTest::keySequence(frontWindow(), keys);
    settle();
}

void WindowDriver::type(const QString& text) {
    for (const char letter : text.toLatin1()) {
        QTest::keyClick(frontWindow(), letter);
    }
    settle();
}

void WindowDriver::clickAt(QWidget& widget, QPoint position, Qt::MouseButton button) {
    QTest::mouseClick(widget.window()->windowHandle(), button, {}, widget.mapTo(widget.window(), position));
    settle();
}

void WindowDriver::hover(QWidget& widget, QPoint position) {
    QTest::mouseMove(widget.window()->windowHandle(), widget.mapTo(widget.window(), position));
    settle();
}

void WindowDriver::answer(const QString& text) {
    if (auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget())) {
        for (auto* action : menu->actions()) {
            if (action->text().remove('&').startsWith(text)) {
                hover(*menu, menu->actionGeometry(action).center());
                clickAt(*menu, menu->actionGeometry(action).center());
                return;
            }
        }
    } else if (const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
        for (auto* button : box->buttons()) {
            if (button->text().remove('&').startsWith(text)) {
                clickOn(*button);
                return;
            }
        }
    }
    fail("no open menu or message offers '{}'", text.toStdString());
}

void WindowDriver::turnWheel(QWidget& widget, QPoint position, int notches) {
    QWheelEvent event(position, widget.mapToGlobal(position), {}, {0, 120 * notches}, Qt::NoButton, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &event);
}

void WindowDriver::resize(QSize size) {
    window.resize(size);
    settle();
}

void WindowDriver::press(plots::FigureView& view, QPoint position, Qt::KeyboardModifiers held) {
    sendMouse(view.canvas(), QEvent::MouseButtonPress, position, Qt::LeftButton, held);
}

void WindowDriver::moveTo(plots::FigureView& view, QPoint position) {
    sendMouse(view.canvas(), QEvent::MouseMove, position, Qt::LeftButton);
    settle();
}

void WindowDriver::release(plots::FigureView& view, QPoint position) {
    sendMouse(view.canvas(), QEvent::MouseButtonRelease, position, Qt::NoButton);
    settle();
}

void WindowDriver::sweep(plots::FigureView& view, QPoint from, QPoint to, Qt::KeyboardModifiers held) {
    press(view, from, held);
    moveTo(view, (from + to) / 2);
    moveTo(view, to);
    release(view, to);
}

void WindowDriver::dragGuide(const char* figure, std::string_view handle, double value) {
    constexpr int steps = 4;
    auto& view = find<plots::FigureView>(figure);
    const auto from = view.positionOfGuide(handle).value();
    const auto to = view.positionOfGuide(handle, value).value();
    press(view, from);
    for (int step = 1; step <= steps; ++step) {
        moveTo(view, from + ((to - from) * step / steps));
    }
    release(view, to);
}

void WindowDriver::click(const char* figure, Ref ref) {
    auto& view = find<plots::FigureView>(figure);
    const auto position = view.positionOf(ref).value();
    press(view, position, {});
    release(view, position);
}

void WindowDriver::clickRow(const char* table, int row) {
    auto& view = find<views::TableView>(table).grid();
    clickAt(*view.viewport(), view.visualRect(view.model()->index(row, 0)).center());
}

std::string WindowDriver::cell(const char* table, std::string_view first, std::string_view key) {
    const auto& model = find<views::TableView>(table).model();
    const auto& columns = model.shown().columns;
    const auto column = static_cast<int>(std::ranges::find(columns, key, &Column::key) - columns.begin());
    for (int row = 0; row < model.rowCount(); ++row) {
        if (model.index(row, 0).data().toString().startsWith(qs(first))) {
            return model.index(row, column).data().toString().toStdString();
        }
    }
    return "(no such row)";
}

std::string WindowDriver::visibleText() {
    QStringList texts;
    for (auto* widget : window.findChildren<QWidget*>()) {
        if (!widget->isVisible()) {
            continue;
        }
        const auto* pane = qobject_cast<QTextBrowser*>(widget);
        texts << widget->accessibleName() << widget->property("text").toString()
              << (pane != nullptr ? pane->toPlainText() : "");
        if (const auto* view = qobject_cast<QTableView*>(widget)) {
            for (int at = 0; at < std::min(view->model()->rowCount(), 50) * view->model()->columnCount();
                 ++at) {
                texts << view->model()
                             ->index(at / view->model()->columnCount(), at % view->model()->columnCount())
                             .data()
                             .toString();
            }
        }
    }
    texts.removeAll("");
    return texts.join('\n').replace(QChar::Nbsp, ' ').toStdString();
}

std::string WindowDriver::takeError() {
    auto* box = window.findChild<QMessageBox*>();
    auto text = box != nullptr ? box->text().toStdString() : "";
    if (box != nullptr) {
        box->close();
        settle();
    }
    return text;
}

NodeId WindowDriver::node(std::string_view name) const {
    return workspace.snapshot().findNode(name).value();
}

} // namespace faultline::testing
