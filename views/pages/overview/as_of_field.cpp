#include "views/pages/overview/as_of_field.h"

#include "core/base/error.h"
#include "core/base/time_display.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

AsOfField::AsOfField(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), field_(named<QLineEdit>("asOf")) {
    field_->setAccessibleName(tr("Judge as of"));
    field_->setPlaceholderText(tr("the end of the evidence"));
    field_->setToolTip(tr("Type a time, such as 2026-03-09 14:00, to judge the nodes as they stood then. "
                          "Zooming and selecting change no verdict."));
    field_->setMaximumWidth(field_->fontMetrics().horizontalAdvance(field_->placeholderText()) + 40);
    layOutRow(this, {spareRoom, plainLabel(tr("As of"), "soft"), {field_, 1}}, {.margins = noMargins});
    connect(field_, &QLineEdit::editingFinished, this, &AsOfField::take);
    connect(&workspace, &Workspace::stateChanged, this, &AsOfField::showState);
}

void AsOfField::showState() {
    const auto asOf = workspace_->state().asOf;
    field_->setText(asOf ? qs(displayTime(*asOf)) : QString());
}

void AsOfField::take() {
    if (!field_->isModified()) {
        return;
    }
    const auto text = field_->text().trimmed().toStdString();
    workspace_->edit(tr("change of “as of”"), [&](ViewState& state) {
        state.asOf = parseDisplayed(text);
        if (!state.asOf && !text.empty()) {
            fail("'{}' is not a time: write it like 2026-03-09 or 2026-03-09 14:00", text);
        }
    });
    showState();
}

} // namespace faultline::views
