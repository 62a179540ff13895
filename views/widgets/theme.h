#pragma once

#include "views/plots/colours.h"

#include <QFont>

class QLabel;

namespace faultline::views {

/// Sets the application's style, font, palette and style sheet.
void applyTheme(const plots::Colours& theme);
/// Sets the font alone, which is all that reports need.
void applyFont();

const plots::Colours& colours();
QFont fontOfSize(int pixels, QFont::Weight weight = QFont::Normal);
QFont monospaceFont();

/// A label that never takes its text for HTML. `role` is a name from the style sheet: soft, heading or title.
QLabel* plainLabel(const QString& text = {}, const char* role = nullptr);
/// As plainLabel(), on as many lines as it needs.
QLabel* wrappedLabel(const QString& text = {}, const char* role = nullptr);

} // namespace faultline::views
