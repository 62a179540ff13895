#include "app/window/command_palette.h"

#include "core/base/ranges.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

CommandPalette::CommandPalette(const QMenuBar& menus, views::Workspace& workspace, QWidget* parent)
    : QDialog(parent, Qt::Popup), typed_(views::named<QLineEdit>("command")),
      list_(views::named<QTreeWidget>("matches")) {
    setAttribute(Qt::WA_DeleteOnClose);
    for (const auto* title : menus.actions()) {
        addCommands(*title->menu(), title->iconText());
    }
    const auto& snapshot = workspace.snapshot();
    for (const auto group : snapshot.topology().racks()) {
        entries_.push_back({qs(snapshot.topology().label(group)), tr("rack"),
                            [&workspace, group] { workspace.setFocus(group); }});
    }
    for (std::size_t node = 0; node < snapshot.nodeCount(); ++node) {
        entries_.push_back({qs(snapshot.name(idAt<NodeId>(node))), tr("node"),
                            [&workspace, node] { workspace.setFocus(idAt<NodeId>(node)); }});
    }
    typed_->setPlaceholderText(tr("Type a command, a page, a rack or a node"));
    list_->setColumnCount(2);
    list_->setHeaderHidden(true);
    list_->setRootIsDecorated(false);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setProperty("flat", true);
    list_->setColumnWidth(0, 390);
    auto* card = views::inCard(views::inColumn({typed_, list_}, {.margins = {0, 2, 8, 2}}));
    card->setObjectName("floating");
    views::layOutColumn(this, {card}, {.margins = views::noMargins});
    resize(560, 360);
    move(parent->mapToGlobal(QPoint((parent->width() - width()) / 2, 40)));
    typed_->setFocus();

    connect(typed_, &QLineEdit::textChanged, this, &CommandPalette::narrow);
    connect(typed_, &QLineEdit::returnPressed, this, [this] { run(list_->currentIndex().row()); });
    connect(list_, &QTreeWidget::clicked, this, [this](const QModelIndex& index) { run(index.row()); });
    connect(&workspace, &views::Workspace::snapshotChanged, this, &QDialog::close);
    narrow();
}

void CommandPalette::addCommands(const QMenu& menu, const QString& path) {
    for (auto* action : menu.actions()) {
        if (action->menu() != nullptr) {
            addCommands(*action->menu(), action->iconText());
        } else if (action->isEnabled() && !action->isSeparator() && action->objectName() != "palette") {
            entries_.push_back({path + ": " + action->iconText(),
                                action->shortcut().toString(QKeySequence::NativeText),
                                [action = QPointer(action)] {
                                    if (action != nullptr) {
                                        action->trigger();
                                    }
                                }});
        }
    }
}

void CommandPalette::narrow() {
    constexpr std::size_t mostListed = 200;
    const auto words = typed_->text().split(' ', Qt::SkipEmptyParts);
    listed_ = indexesWhere(entries_.size(), [&](std::size_t at) {
        return std::ranges::all_of(words, [&](const QString& word) {
            return entries_[at].label.contains(word, Qt::CaseInsensitive);
        });
    });
    // "logs" means the page sooner than a longer command that has the word.
    std::ranges::stable_partition(listed_, [&](std::size_t at) {
        return entries_[at].label.section(": ", -1).startsWith(typed_->text().trimmed(), Qt::CaseInsensitive);
    });
    listed_.resize(std::min(listed_.size(), mostListed));
    list_->clear();
    for (const auto at : listed_) {
        auto* item = new QTreeWidgetItem(list_, {entries_[at].label, entries_[at].note});
        item->setSizeHint(0, {0, 23});
        item->setForeground(1, views::colours().soft);
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
}

void CommandPalette::run(int row) {
    if (row >= 0) {
        // After this has closed, since a command may open a dialog or move the focus.
        QTimer::singleShot(0, parent(), entries_[listed_.at(static_cast<std::size_t>(row))].run);
        close();
    }
}

void CommandPalette::keyPressEvent(QKeyEvent* event) {
    if (const int step = event->key() == Qt::Key_Down ? 1 : -1;
        event->key() == Qt::Key_Down || event->key() == Qt::Key_Up) {
        if (auto* next = list_->topLevelItem(list_->currentIndex().row() + step)) {
            list_->setCurrentItem(next);
        }
    } else {
        QDialog::keyPressEvent(event);
    }
}

} // namespace faultline::window
