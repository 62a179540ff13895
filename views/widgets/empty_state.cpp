#include "views/widgets/empty_state.h"

#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

EmptyState::EmptyState(const QString& title, const QString& explanation, const QString& commands,
                       QWidget* parent)
    : QWidget(parent), buttons_(new QHBoxLayout), inside_(new QVBoxLayout) {
    auto* card = new QFrame;
    card->setProperty("card", true);
    card->setFixedWidth(640);
    auto* text = wrappedLabel(explanation, "soft");
    auto* shell = plainLabel(commands);
    shell->setFont(monospaceFont());
    shell->setTextInteractionFlags(Qt::TextSelectableByMouse);

    buttons_->addStretch();

    card->setLayout(inside_);
    inside_->setContentsMargins(28, 26, 28, 24);
    inside_->setSpacing(14);
    inside_->addWidget(plainLabel(title, "title"));
    inside_->addWidget(text);
    inside_->addLayout(buttons_);
    inside_->addWidget(shell);
    shell->setHidden(commands.isEmpty());
    auto* layout = new QGridLayout(this);
    layout->addWidget(card, 1, 1);
    for (const int edge : {0, 2}) {
        layout->setRowStretch(edge, 2 + edge);
        layout->setColumnStretch(edge, 1);
    }
}

void EmptyState::addForm(QLayout* form) {
    inside_->insertLayout(inside_->indexOf(buttons_), form);
}

void EmptyState::addButton(QWidget* button) {
    buttons_->insertWidget(buttons_->count() - 1, button);
}

} // namespace faultline::views
