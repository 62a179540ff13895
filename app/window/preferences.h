#pragma once

#include <QString>

class QWidget;

// What belongs to this user on this machine, and to no case.
namespace faultline::window {

bool prefersDarkTheme();
void preferDarkTheme(bool dark);
void applyPreferredTheme();

void restoreGeometry(QWidget& window);
void rememberGeometry(const QWidget& window);

} // namespace faultline::window
