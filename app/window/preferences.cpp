#include "app/window/preferences.h"

#include "views/widgets/theme.h"

#include <QApplication>
#include <QPalette>
#include <QSettings>

namespace faultline::window {

bool prefersDarkTheme() {
    // Read before any theme of ours replaces the desktop's palette.
    static const bool desktopIsDark = QApplication::palette().color(QPalette::Window).lightness() < 128;
    return QSettings().value("dark", desktopIsDark).toBool();
}

void preferDarkTheme(bool dark) {
    QSettings().setValue("dark", dark);
    views::applyTheme(dark ? plots::Colours::dark() : plots::Colours::light());
}

void applyPreferredTheme() {
    views::applyTheme(prefersDarkTheme() ? plots::Colours::dark() : plots::Colours::light());
}

} // namespace faultline::window
