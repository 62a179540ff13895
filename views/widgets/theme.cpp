#include "views/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QLabel>
#include <QPalette>

namespace faultline::views {
namespace {

QPalette paletteOf(const plots::Colours& theme) {
    QPalette palette(theme.surface, theme.window);
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme.ink);
        palette.setColor(QPalette::Disabled, role, theme.of(Tone::unknown));
    }
    palette.setColor(QPalette::Base, theme.surface);
    palette.setColor(QPalette::AlternateBase, theme.window);
    palette.setColor(QPalette::ToolTipBase, theme.surface);
    palette.setColor(QPalette::PlaceholderText, theme.of(Tone::unknown));
    palette.setColor(QPalette::Highlight, theme.wash(Tone::accent, 0.22));
    palette.setColor(QPalette::HighlightedText, theme.ink);
    palette.setColor(QPalette::Link, theme.of(Tone::accent));
    return palette;
}

} // namespace

void applyFont() {
    auto font = QApplication::font();
    font.setFamilies({"Inter", font.family()});
    font.setPixelSize(12);
    QApplication::setFont(font);
}

void applyTheme(const plots::Colours& theme) {
    // The style and the font restyle every widget, so they are set only once and not at each change of theme.
    if (qApp->styleSheet().isEmpty()) {
        QApplication::setStyle("Fusion");
        applyFont();
    }
    QApplication::setPalette(paletteOf(theme));

    QFile file(":/window.qss");
    file.open(QIODevice::ReadOnly);
    auto sheet = QString::fromUtf8(file.readAll());
    for (const auto& [name, colour] : {std::pair{"@window", theme.window},
                                       {"@surface", theme.surface},
                                       {"@rule", theme.rule},
                                       {"@ink", theme.ink},
                                       {"@soft", theme.soft},
                                       {"@faint", theme.of(Tone::unknown)},
                                       {"@accent", theme.of(Tone::accent)},
                                       {"@chosen", theme.wash(Tone::accent, 0.16)},
                                       {"@hover", theme.wash(Tone::plain, 0.12)},
                                       {"@notice", theme.wash(Tone::notice, 0.16)},
                                       {"@caution", theme.wash(Tone::warning, 0.18)}}) {
        sheet.replace(name, colour.name());
    }
    qApp->setStyleSheet(sheet);
}

const plots::Colours& colours() {
    return plots::Colours::of(QApplication::palette());
}

QFont fontOfSize(int pixels, QFont::Weight weight) {
    auto font = QApplication::font();
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QFont monospaceFont() {
    auto font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setFamilies({"DejaVu Sans Mono", "Menlo", "Consolas", font.family()});
    font.setPixelSize(11);
    return font;
}

QLabel* plainLabel(const QString& text, const char* role) {
    auto* label = new QLabel(text);
    label->setTextFormat(Qt::PlainText);
    label->setProperty("role", role);
    return label;
}

QLabel* wrappedLabel(const QString& text, const char* role) {
    auto* label = plainLabel(text, role);
    label->setWordWrap(true);
    return label;
}

} // namespace faultline::views
