#include "views/widgets/layout.h"

#include "views/plots/qt_text.h"
#include "views/widgets/theme.h"

#include <QDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QSplitter>

namespace faultline::views {
namespace {

QLayout* fillBox(QBoxLayout* box, std::initializer_list<BoxPart> parts, Gaps gaps) {
    box->setContentsMargins(gaps.margins);
    box->setSpacing(gaps.spacing);
    for (const auto& part : parts) {
        if (part.widget != nullptr) {
            box->addWidget(part.widget, part.stretch);
        } else if (part.layout != nullptr) {
            box->addLayout(part.layout);
        } else {
            box->addStretch();
        }
    }
    return box;
}

QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<std::pair<QWidget*, int>> parts) {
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

} // namespace

void showIcon(QToolButton* button, const char* name) {
    button->setProperty("quiet", true);
    button->setProperty("bare", true);
    button->setIcon(QIcon(QString(":/icons/%1.svg").arg(name)));
    button->setIconSize({13, 13});
    button->setFixedSize(24, 22);
}

QDialogButtonBox* dialogButtons(QDialog* dialog, QDialogButtonBox::StandardButtons which) {
    auto* buttons = new QDialogButtonBox(which);
    QObject::connect(buttons, &QDialogButtonBox::accepted, dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    return buttons;
}

void layOutRow(QWidget* parent, std::initializer_list<BoxPart> parts, Gaps gaps) {
    fillBox(new QHBoxLayout(parent), parts, gaps);
}

void layOutColumn(QWidget* parent, std::initializer_list<BoxPart> parts, Gaps gaps) {
    fillBox(new QVBoxLayout(parent), parts, gaps);
}

QWidget* inRow(std::initializer_list<BoxPart> parts, Gaps gaps) {
    auto* whole = new QWidget;
    layOutRow(whole, parts, gaps);
    return whole;
}

QWidget* inColumn(std::initializer_list<BoxPart> parts, Gaps gaps) {
    auto* whole = new QWidget;
    layOutColumn(whole, parts, gaps);
    return whole;
}

QLayout* nestedRow(std::initializer_list<BoxPart> parts, Gaps gaps) {
    return fillBox(new QHBoxLayout, parts, gaps);
}

QSplitter* splitAcross(std::initializer_list<std::pair<QWidget*, int>> parts) {
    return makeSplitter(Qt::Horizontal, parts);
}

QSplitter* splitDown(std::initializer_list<std::pair<QWidget*, int>> parts) {
    return makeSplitter(Qt::Vertical, parts);
}

QWidget* inCard(QWidget* content) {
    auto* card = new QFrame;
    card->setProperty("card", true);
    card->setFocusProxy(content);
    layOutColumn(card, {content}, {.margins = {12, 9, 4, 6}});
    return card;
}

QWidget* labelled(std::string_view label, QWidget* control) {
    auto* text = plainLabel(qs(label), "soft");
    text->setBuddy(control);
    control->setAccessibleName(qs(label));
    return inRow({text, {control, 1}}, {.margins = noMargins});
}

} // namespace faultline::views
