#pragma once

#include <QWidget>

#include <initializer_list>
#include <string_view>

class QSplitter;
class QVBoxLayout;

namespace faultline::views {

/// A widget that style sheets, assistive tools and tests can find by name.
template <typename Widget>
Widget* named(const char* name) {
    auto* widget = new Widget;
    widget->setObjectName(name);
    return widget;
}

/// Each part comes with its share of the room.
QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> parts);

/// A column with the margins that every page has.
QVBoxLayout* pageLayout(QWidget* page);
QWidget* inCard(QWidget* content);

/// `control` with a quiet label before it.
QWidget* labelled(std::string_view label, QWidget* control);

} // namespace faultline::views
