#include "app/window/help_dialog.h"

#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {
namespace {

QString textOfTopic(const QString& topic) {
    QFile file(":/manual/" + topic + ".md");
    // The pictures are of the window, which the reader has open.
    static const QRegularExpression picture("^!\\[.*$", QRegularExpression::MultilineOption);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()).remove(picture) : QString();
}

QString anchorOf(const QString& heading) {
    static const QRegularExpression punctuation("[^\\w -]");
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

/// Qt's reader of Markdown leaves no room between blocks, and takes no colours from the theme.
void styleManual(QTextDocument& document) {
    const auto& theme = views::colours();
    QTextCursor cursor(&document);
    cursor.beginEditBlock();
    for (auto block = document.begin(); block.isValid(); block = block.next()) {
        auto format = block.blockFormat();
        cursor.setPosition(block.position());
        if (format.headingLevel() > 0) {
            format.setTopMargin(16);
            format.setBottomMargin(6);
        } else if (format.hasProperty(QTextFormat::BlockCodeFence)) {
            format.setBackground(theme.window);
            format.setNonBreakableLines(false);
            cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
            QTextCharFormat code;
            code.setFont(views::monospaceFont());
            cursor.setCharFormat(code);
        } else if (cursor.currentTable() == nullptr) {
            format.setTopMargin(block.textList() != nullptr ? 3 : 9);
            format.setBottomMargin(block.textList() != nullptr ? 3 : 9);
        }
        cursor.setBlockFormat(format);
    }
    for (auto* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            auto format = table->format();
            format.setBorderCollapse(true);
            format.setBorderBrush(theme.rule);
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            format.setCellPadding(4);
            table->setFormat(format);
        }
    }
    cursor.endEditBlock();
}

} // namespace

HelpDialog::HelpDialog(QWidget* parent)
    : QDialog(parent), topics_(views::named<QListWidget>("topics")),
      text_(views::named<QTextBrowser>("manual")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Faultline's manual"));
    for (const auto& file : QDir(":/manual").entryInfoList(QDir::Files)) {
        auto* item = new QListWidgetItem(textOfTopic(file.baseName()).section('\n', 0, 0).mid(2), topics_);
        item->setData(Qt::UserRole, file.baseName());
        item->setSizeHint({0, 22});
    }
    topics_->sortItems();
    topics_->setProperty("flat", true);
    topics_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    text_->setOpenLinks(false);
    text_->setFont(views::fontOfSize(13));
    auto* search = views::named<QLineEdit>("searchManual");
    search->setPlaceholderText(tr("Search the manual"));
    auto* side = views::inColumn({search, topics_}, {.margins = views::noMargins});
    side->setFixedWidth(220);
    views::layOutRow(this, {side, {views::inCard(text_), 1}});
    resize(QSize(1000, 660).boundedTo(parent->size()));

    connect(topics_, &QListWidget::currentItemChanged, this, [this, search](const QListWidgetItem* item) {
        text_->setMarkdown(item != nullptr ? textOfTopic(item->data(Qt::UserRole).toString()) : "");
        styleManual(*text_->document());
        text_->find(search->text());
    });
    connect(search, &QLineEdit::textChanged, this, &HelpDialog::narrowTopics);
    connect(search, &QLineEdit::returnPressed, this, [this, search] {
        if (!text_->find(search->text())) {
            narrowTopics(search->text());
        }
    });
    connect(text_, &QTextBrowser::anchorClicked, this, &HelpDialog::followLink);
}

void HelpDialog::showTopic(const QString& topic, const QString& anchor) {
    for (int row = 0; row < topics_->count(); ++row) {
        if (topics_->item(row)->data(Qt::UserRole) == topic) {
            topics_->setCurrentRow(row);
        }
    }
    for (auto block = text_->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            text_->verticalScrollBar()->setValue(
                static_cast<int>(text_->document()->documentLayout()->blockBoundingRect(block).top()));
        }
    }
}

void HelpDialog::followLink(const QUrl& link) {
    if (link.scheme() == "https") {
        QDesktopServices::openUrl(link);
    } else {
        showTopic(QFileInfo(link.path()).baseName(), link.fragment());
    }
}

void HelpDialog::narrowTopics(const QString& words) {
    QListWidgetItem* first = nullptr;
    for (int row = topics_->count(); row-- > 0;) {
        auto* item = topics_->item(row);
        item->setHidden(
            !textOfTopic(item->data(Qt::UserRole).toString()).contains(words, Qt::CaseInsensitive));
        first = item->isHidden() ? first : item;
    }
    if (topics_->currentItem() == nullptr || topics_->currentItem()->isHidden()) {
        topics_->setCurrentItem(first);
    }
    text_->moveCursor(QTextCursor::Start);
    text_->find(words);
}

} // namespace faultline::window
