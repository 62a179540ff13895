#pragma once

#include "app/window/main_window.h"
#include "core/base/error.h"
#include "views/plots/figure_view.h"
#include "views/widgets/table_view.h"

namespace faultline::testing {

/// Lets the window work and paint, until `busy` has been false for a few turns.
void waitWhile(const std::function<bool()>& busy);

/// The real window at 1366x768, worked as a user would: by dropping files, clicking and dragging.
class WindowDriver {
public:
    /// A later run finds the layout and the recent cases that the last one left.
    enum class Run : std::uint8_t { first, later };
    explicit WindowDriver(Run run = Run::first);

    /// It comes before `window`, which reads the preferences that a first run forgets.
    const bool isFirstRun;
    window::MainWindow window;
    views::Workspace& workspace = window.workspace();

    /// Waits until the background work is done and painted.
    void settle();
    /// Then turns to `page`, if one is named.
    void drop(const std::filesystem::path& path, const QString& page = {});
    /// A menu item, by its name.
    void trigger(const char* action);
    /// Runs `action`, and answers the file dialog that it opens.
    void withFileDialog(const std::filesystem::path& answer, const std::function<void()>& action);
    /// Through the dialog, as it stands if it is open.
    void exportReport(const std::filesystem::path& path);
    void showPage(const QString& title);
    /// Picks the entry of a combo box that starts so.
    void choose(const char* box, const QString& entry);

    template <typename Widget>
    Widget& find(const QString& name = {}) {
        for (auto* widget : window.findChildren<Widget*>(name)) {
            if (widget->isVisible()) {
                return *widget;
            }
        }
        fail("no {} called '{}' is on screen", Widget::staticMetaObject.className(), name.toStdString());
    }

    /// These go through the window system's queue, as a user's do, so shortcuts and menus answer them.
    void pressKeys(const QKeySequence& keys);
    void type(const QString& text);
    void clickAt(QWidget& widget, QPoint position, Qt::MouseButton button = Qt::LeftButton);
    void clickOn(QWidget& widget) { clickAt(widget, widget.rect().center()); }
    void hover(QWidget& widget, QPoint position);
    /// In the menu or the message box that is open, by the start of its text.
    void answer(const QString& text);
    /// Away from the user for a positive count, which zooms in.
    static void turnWheel(QWidget& widget, QPoint position, int notches);
    void resize(QSize size);

    /// With Shift, which makes a drag select on the axis of time.
    void press(plots::FigureView& view, QPoint position, Qt::KeyboardModifiers held = Qt::ShiftModifier);
    void moveTo(plots::FigureView& view, QPoint position);
    void release(plots::FigureView& view, QPoint position);
    /// Presses, moves in two steps, and releases.
    void sweep(plots::FigureView& view, QPoint from, QPoint to,
               Qt::KeyboardModifiers held = Qt::ShiftModifier);
    /// In several steps, each of which is drawn.
    void dragGuide(const char* figure, std::string_view handle, double value);
    void click(const char* figure, Ref ref);
    void clickRow(const char* table, int row);

    /// What the table shows under this column's key, in the row that starts with `first`.
    std::string cell(const char* table, std::string_view first, std::string_view key);
    /// The text of every label, table and text pane on screen.
    std::string visibleText();
    /// The message that is showing, which it then dismisses; empty if there is none.
    std::string takeError();
    NodeId node(std::string_view name) const;
};

} // namespace faultline::testing
