#include "views/widgets/empty_state.h"

#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

EmptyState::EmptyState(const QString& title, const QString& explanation, const QString& commands,
                       QWidget* parent)
    : QWidget(parent), buttons_(new QHBoxLayout), inside_(new QVBoxLayout) {
    auto* card = new QFrame;
    card->setProperty("card", true);
    card->setMaximumWidth(660);
    auto* text = wrappedLabel(explanation, "soft");
    auto* shell = plainLabel(commands);
    shell->setFont(monospaceFont());
    shell->setTextInteractionFlags(Qt::TextSelectableByMouse);

    shell->setWordWrap(true);
    auto* copy = quietButton("copyCommands", tr("Copy"), this,
                             [this, commands] { copyAndTell(commands + "\n", this); });
    copy->setHidden(commands.isEmpty());
    buttons_->addStretch();

    card->setLayout(inside_);
    inside_->setContentsMargins(24, 20, 24, 20);
    inside_->setSpacing(14);
    inside_->addWidget(plainLabel(title, "title"));
    inside_->addWidget(text);
    inside_->addLayout(buttons_);
    auto* listing = new QHBoxLayout;
    listing->addWidget(shell, 1);
    listing->addWidget(copy, 0, Qt::AlignTop);
    inside_->addLayout(listing);
    shell->setHidden(commands.isEmpty());
    auto* layout = new QGridLayout(this);
    layout->addWidget(card, 1, 1);
    layout->setColumnStretch(1, 100);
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
    // The card widens rather than cut the buttons' text.
    auto* card = inside_->parentWidget();
    const auto margins = inside_->contentsMargins() + card->contentsMargins();
    button->ensurePolished();
    card->setMaximumWidth(
        std::max(card->maximumWidth(), buttons_->sizeHint().width() + margins.left() + margins.right() + 2));
}

} // namespace faultline::views
