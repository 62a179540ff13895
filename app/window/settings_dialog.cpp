#include "app/window/settings_dialog.h"

#include "core/cluster/case_settings.h"
#include "core/features/bisect/settings.h"
#include "core/features/settings.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

SettingsDialog::SettingsDialog(views::Workspace& workspace, QWidget* parent)
    : QDialog(parent), workspace_(&workspace) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Settings of this case"));
    auto* rows = new QWidget;
    auto* grid = new QGridLayout(rows);
    grid->setHorizontalSpacing(12);
    for (const auto* declared : allSettings()) {
        // Choices, the baseline, the bisection's command, the checks and each test's own lines have their
        // controls on the pages.
        if (declared->type == Setting::Type::choice || declared->key.starts_with("sku") ||
            declared == &setting::bisectCommand || declared == &setting::healthChecks ||
            declared == &setting::ownFaults || declared->keyFor("") != declared->key) {
            continue;
        }
        const auto value = workspace.settings().text(*declared);
        auto* field = new QLineEdit(value == declared->fallback ? "" : qs(value));
        field->setObjectName(qs(declared->key));
        field->setAccessibleName(qs(declared->label));
        field->setPlaceholderText(qs(declared->fallback));
        field->setMinimumWidth(190);
        auto* help = views::wrappedLabel(qs(declared->help), "soft");
        help->setMinimumWidth(380);
        const int row = grid->rowCount();
        grid->addWidget(views::plainLabel(qs(declared->label)), row, 0);
        grid->addWidget(field, row, 1);
        grid->addWidget(help, row, 2);
        fields_.emplace_back(declared, field);
    }
    auto* buttons = views::dialogButtons(this, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* scroll = new QScrollArea;
    scroll->setWidget(rows);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    views::layOutColumn(this, {scroll, buttons});
    resize(900, 620);
}

void SettingsDialog::accept() {
    auto settings = workspace_->settings();
    views::runOrShowError(this, [&] {
        for (const auto& [declared, field] : fields_) {
            setByKey(settings, declared->key, field->text().trimmed().toStdString());
        }
        workspace_->edit(tr("change of settings"),
                         [&](views::ViewState& state) { state.settings = settings; });
        QDialog::accept();
    });
}

} // namespace faultline::window
