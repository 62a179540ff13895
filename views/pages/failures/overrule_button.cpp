#include "views/pages/failures/overrule_button.h"

#include "core/base/text.h"
#include "core/features/correlation/feature.h"
#include "core/features/failures/settings.h"
#include "views/plots/qt_text.h"

#include <QMenu>

namespace faultline::views {

OverruleButton::OverruleButton(Workspace& workspace, QWidget* parent)
    : QToolButton(parent), workspace_(&workspace) {
    setObjectName("overrule");
    setProperty("quiet", true);
    setText(tr("Overrule…"));
    setPopupMode(QToolButton::InstantPopup);
    setMenu(new QMenu(this));
    connect(menu(), &QMenu::aboutToShow, this, &OverruleButton::fillMenu);
}

void OverruleButton::fillMenu() {
    menu()->clear();
    const auto outages = workspace_->results().of<correlation::correlationFor>()->reliability->outages;
    const auto marked = failures::findNamed(*outages, workspace_->state().focus.outages);
    const auto add = [&](const QString& label, bool enabled, const std::function<void(ViewState&)>& change) {
        menu()
            ->addAction(label, this, [this, change] { workspace_->edit(tr("overruling"), change); })
            ->setEnabled(enabled);
    };
    const auto addClass = [&](const QString& label, std::optional<OutageClass> kind) {
        add(label, !marked.empty(), [outages, marked, kind](ViewState& state) {
            std::ranges::for_each(marked, [&](auto at) {
                failures::reclassify(state.settings, *outages, outages->all[at], kind);
            });
        });
    };

    menu()
        ->addAction(marked.empty() ? tr("Click an outage or an incident to give it a class")
                                   : tr("Class of %1").arg(qs(counted(marked.size(), "marked outage"))))
        ->setEnabled(false);
    for (std::size_t kind = 0; kind < outageClassCount; ++kind) {
        addClass(qs(termOf(idAt<OutageClass>(kind)).label), idAt<OutageClass>(kind));
    }
    addClass(tr("As detected"), std::nullopt);
    menu()->addSeparator();

    const auto& scope = workspace_->state().scope;
    add(tr("The selected time and nodes were maintenance"), scope.since && scope.until,
        [this](ViewState& state) { markMaintenance(state.settings, state.scope, workspace_->snapshot()); });
    const auto& settings = workspace_->settings();
    add(tr("Take back all overruling"),
        !settings.text(setting::reclassified).empty() || !settings.text(setting::maintenance).empty(),
        [](ViewState& state) {
            state.settings.set(setting::reclassified, "");
            state.settings.set(setting::maintenance, "");
        });
}

} // namespace faultline::views
