#pragma once

#include <QDialogButtonBox>
#include <QPushButton>
#include <QToolButton>

#include <initializer_list>
#include <string_view>
#include <utility>

class QSplitter;

namespace faultline::views {

/// A widget that style sheets, assistive tools and tests can find by name.
template <typename Widget>
Widget* named(const char* name) {
    auto* widget = new Widget;
    widget->setObjectName(name);
    return widget;
}

/// A named button. `onClick` is a function, or a member function of `receiver`.
template <typename Button = QPushButton>
Button* makeButton(const char* name, const QString& text, auto* receiver, auto onClick) {
    auto* button = named<Button>(name);
    button->setText(text);
    QObject::connect(button, &Button::clicked, receiver, std::move(onClick));
    return button;
}

/// Shows resources/icons/NAME.svg in place of its text.
void showIcon(QToolButton* button, const char* name);

/// As makeButton(), without a frame.
QToolButton* quietButton(const char* name, const QString& text, auto* receiver, auto onClick) {
    auto* button = makeButton<QToolButton>(name, text, receiver, std::move(onClick));
    button->setProperty("quiet", true);
    return button;
}

/// A quiet button with the picture resources/icons/NAME.svg, and no text.
QToolButton* iconButton(const char* name, const QString& tip, auto* receiver, auto onClick) {
    auto* button = quietButton(name, {}, receiver, std::move(onClick));
    showIcon(button, name);
    button->setToolTip(tip);
    button->setAccessibleName(tip);
    return button;
}

/// Standard buttons that accept or reject `dialog`.
QDialogButtonBox* dialogButtons(QDialog* dialog, QDialogButtonBox::StandardButtons which);

/// A widget or a nested layout in a row or a column, with its share of the spare room.
struct BoxPart {
    BoxPart() = default;
    BoxPart(QWidget* part, int share = 0) : widget(part), stretch(share) {}
    BoxPart(QLayout* part) : layout(part) {}

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 0;
};
/// Empty room that grows.
inline constexpr BoxPart spareRoom;

/// In pixels. -1 leaves the choice to the style.
struct Gaps {
    QMargins margins{-1, -1, -1, -1};
    int spacing = -1;
};
inline constexpr QMargins noMargins;
inline constexpr Gaps pageGaps{{10, 6, 10, 6}, 6};

/// These give `parent` its layout. The order of the parts is their tab order.
void layOutRow(QWidget* parent, std::initializer_list<BoxPart> parts, Gaps gaps = {});
void layOutColumn(QWidget* parent, std::initializer_list<BoxPart> parts, Gaps gaps = {});
/// These make a widget that holds the parts.
QWidget* inRow(std::initializer_list<BoxPart> parts, Gaps gaps);
QWidget* inColumn(std::initializer_list<BoxPart> parts, Gaps gaps);
/// A row to put into another layout.
QLayout* nestedRow(std::initializer_list<BoxPart> parts, Gaps gaps = {});

/// Each part comes with its share of the room.
QSplitter* splitAcross(std::initializer_list<std::pair<QWidget*, int>> parts);
QSplitter* splitDown(std::initializer_list<std::pair<QWidget*, int>> parts);

QWidget* inCard(QWidget* content);

/// `control` with a quiet label before it.
QWidget* labelled(std::string_view label, QWidget* control);

} // namespace faultline::views
