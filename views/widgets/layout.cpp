#include "views/widgets/layout.h"

#include "views/plots/qt_text.h"
#include "views/widgets/theme.h"

#include <QHBoxLayout>
#include <QLabel>
#include <QSplitter>

namespace faultline::views {

QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> parts) {
    auto* whole = new QSplitter(orientation);
    whole->setHandleWidth(8);
    whole->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const auto& [widget, share] : parts) {
        whole->addWidget(widget);
        whole->setStretchFactor(whole->count() - 1, 1);
        sizes << share * 10;
    }
    whole->setSizes(sizes);
    return whole;
}

QVBoxLayout* pageLayout(QWidget* page) {
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(10, 8, 10, 8);
    layout->setSpacing(8);
    return layout;
}

QWidget* inCard(QWidget* content) {
    auto* card = new QFrame;
    card->setProperty("card", true);
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(12, 9, 4, 6);
    layout->addWidget(content);
    return card;
}

QWidget* labelled(std::string_view label, QWidget* control) {
    auto* pair = new QWidget;
    auto* row = new QHBoxLayout(pair);
    row->setContentsMargins({});
    auto* text = plainLabel(qs(label), "soft");
    text->setBuddy(control);
    control->setAccessibleName(qs(label));
    row->addWidget(text);
    row->addWidget(control, 1);
    return pair;
}

} // namespace faultline::views
