#pragma once

#include <QStringList>

class QWidget;

namespace faultline::views {

/// Each filter ends in one pattern, as in "Table (*.csv)", whose ending a name without one gets.
/// Empty if the user declines.
QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QStringList& filters);

/// Does not block, and never takes the message for HTML.
void showError(QWidget* parent, const QString& message);

} // namespace faultline::views
