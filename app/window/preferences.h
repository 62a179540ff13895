#pragma once

#include <QStringList>

#include <filesystem>

class QSplitter;
class QWidget;

// What belongs to this user on this machine, and to no case.
namespace faultline::window {

bool prefersDarkTheme();
void preferDarkTheme(bool dark);
void applyPreferredTheme();

/// Gives the splitter the sizes that it was last dragged to, and keeps those of each later drag.
void rememberSizes(QSplitter* splitter, const QString& name);
/// Forgets all sizes and hidden panels, and gives the splitters within `root` their first sizes.
void forgetLayout(QWidget* root);

/// The paths of the cases that were last opened or saved and still exist, the latest first.
QStringList recentCases();
void addRecentCase(const std::filesystem::path& path);

} // namespace faultline::window
