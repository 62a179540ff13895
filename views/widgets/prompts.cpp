#include "views/widgets/prompts.h"

#include "core/base/error.h"
#include "views/plots/qt_text.h"

#include <QFileDialog>
#include <QMessageBox>

namespace faultline::views {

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

void showError(QWidget* parent, const QString& message) {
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

} // namespace faultline::views
