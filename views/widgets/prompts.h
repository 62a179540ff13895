#pragma once

#include <QStringList>

#include <functional>

class QDialog;
class QWidget;

namespace faultline::views {

/// Asks for a file name; empty if the user cancels. Each filter ends in one pattern, as in "Table (*.csv)",
/// whose extension is added to a name without one.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QStringList& filters);

/// Does not block, and never takes the message for HTML.
void showError(QWidget* parent, const QString& error);
/// Runs `step`. If that throws an Error, shows it and returns false.
bool runOrShowError(QWidget* parent, const std::function<void()>& step);

/// Puts the text on the clipboard, and says so beside the mouse.
void copyAndTell(const QString& text, QWidget* beside);

/// While `isUnsaved`, Esc and the dialog's close button ask before they throw away what was typed.
void guardTypedText(QDialog* dialog, std::function<bool()> isUnsaved);

} // namespace faultline::views
