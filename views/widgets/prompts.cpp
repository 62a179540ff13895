#include "views/widgets/prompts.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/present/window_words.h"
#include "views/plots/qt_text.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

class TypedTextGuard : public QObject {
public:
    TypedTextGuard(QDialog* dialog, std::function<bool()> isUnsaved)
        : QObject(dialog), dialog_(dialog), isUnsaved_(std::move(isUnsaved)) {
        dialog->installEventFilter(this);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        const bool leaves = (event->type() == QEvent::Close && event->spontaneous()) ||
                            (event->type() == QEvent::KeyPress &&
                             dynamic_cast<QKeyEvent&>(*event).matches(QKeySequence::Cancel));
        if (!leaves || !isUnsaved_()) {
            return false;
        }
        auto* box = new QMessageBox(QMessageBox::Question, dialog_->windowTitle(), tr("Keep what you typed?"),
                                    QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, dialog_);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->button(QMessageBox::Discard)->setText(tr("Discard"));
        box->button(QMessageBox::Cancel)->setText(tr("Go on typing"));
        box->setDefaultButton(QMessageBox::Save);
        connect(box->button(QMessageBox::Save), &QAbstractButton::clicked, dialog_, &QDialog::accept,
                Qt::QueuedConnection);
        connect(box->button(QMessageBox::Discard), &QAbstractButton::clicked, dialog_, &QDialog::reject,
                Qt::QueuedConnection);
        box->open();
        event->ignore();
        return true;
    }

private:
    QDialog* dialog_;
    std::function<bool()> isUnsaved_;
};

} // namespace

QString askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                       const QStringList& filters) {
    QFileDialog dialog(parent, title, suggestion);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters(filters);
    const auto useEndingOf = [&](const QString& filter) {
        dialog.setDefaultSuffix(filter.section("*.", -1).remove(')'));
    };
    useEndingOf(filters.value(0));
    QObject::connect(&dialog, &QFileDialog::filterSelected, &dialog, useEndingOf);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

void showError(QWidget* parent, const QString& error) {
    const auto message = qs(inWindowWords(error.toStdString()));
    for (const auto* shown : parent->findChildren<QMessageBox*>()) {
        if (shown->isVisible() && shown->text() == message) {
            return;
        }
    }
    auto* box = new QMessageBox(QMessageBox::Warning, "Faultline", message, QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

bool runOrShowError(QWidget* parent, const std::function<void()>& step) {
    try {
        step();
        return true;
    } catch (const Error& error) {
        showError(parent, qs(error.what()));
        return false;
    }
}

void copyAndTell(const QString& text, QWidget* beside) {
    if (!text.isEmpty()) {
        QApplication::clipboard()->setText(text);
    }
    QToolTip::showText(QCursor::pos(),
                       plainTooltip(text.isEmpty()
                                        ? "There is nothing to copy here."
                                        : "Copied: " + shortened(text.simplified().toStdString(), 80)),
                       beside, {}, 1500);
}

void guardTypedText(QDialog* dialog, std::function<bool()> isUnsaved) {
    new TypedTextGuard(dialog, std::move(isUnsaved));
}

} // namespace faultline::views
