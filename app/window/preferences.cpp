#include "app/window/preferences.h"

#include "views/widgets/theme.h"

#include <QtWidgets>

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

void rememberSizes(QSplitter* splitter, const QString& name) {
    const auto key = "layout/" + name;
    splitter->setProperty("firstState", splitter->saveState());
    splitter->restoreState(QSettings().value(key).toByteArray());
    QObject::connect(splitter, &QSplitter::splitterMoved,
                     [splitter, key] { QSettings().setValue(key, splitter->saveState()); });
}

void forgetLayout(QWidget* root) {
    QSettings().remove("layout");
    for (auto* splitter : root->findChildren<QSplitter*>()) {
        splitter->restoreState(splitter->property("firstState").toByteArray());
    }
}

QStringList recentCases() {
    auto paths = QSettings().value("recent").toStringList();
    paths.removeIf([](const QString& path) { return !QFileInfo::exists(path); });
    return paths;
}

void addRecentCase(const std::filesystem::path& path) {
    constexpr qsizetype mostKept = 10;
    auto paths = QSettings().value("recent").toStringList();
    paths.prepend(QFileInfo(path).absoluteFilePath());
    paths.removeDuplicates();
    QSettings().setValue("recent", paths.mid(0, mostKept));
}

} // namespace faultline::window
