#include "views/pages/baseline_box.h"

#include "core/cluster/case_settings.h"
#include "views/pages/baseline_dialog.h"
#include "views/plots/qt_text.h"
#include "views/widgets/prompts.h"

#include <QAbstractItemView>

namespace faultline::views {
namespace {

enum class Entry : std::uint8_t { none, named, fromFleet, blank };

} // namespace

void chooseBaseline(Workspace& workspace, const std::string& name) {
    workspace.edit(QObject::tr("change of baseline"), [&](ViewState& state) {
        catalog::chooseBaseline(state.settings, name, catalog::availableBaselines());
    });
}

BaselineBox::BaselineBox(Workspace& workspace) : workspace_(&workspace) {
    setObjectName(qs(setting::sku.key));
    setToolTip(plainTooltip(setting::sku.help));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(7);
    view()->setMinimumWidth(190);
    list(false);
    connect(this, &QComboBox::activated, this, &BaselineBox::act);
    connect(&workspace, &Workspace::stateChanged, this, [this] {
        if (const auto name = qs(workspace_->settings().text(setting::sku));
            name.isEmpty() ? currentIndex() != 0 : currentText() != name) {
            list(false);
        }
    });
}

void BaselineBox::showPopup() {
    list(true);
    QComboBox::showPopup();
}

void BaselineBox::list(bool withUsersOwn) {
    auto baselines = catalog::builtInBaselines();
    if (withUsersOwn) {
        runOrShowError(window(), [&] { baselines = catalog::availableBaselines(); });
    }
    const auto add = [this](const QString& text, Entry entry) { addItem(text, static_cast<int>(entry)); };
    clear();
    add(tr("none"), Entry::none);
    for (const auto& baseline : baselines) {
        add(qs(baseline.name), Entry::named);
    }
    const auto chosen = qs(workspace_->settings().text(setting::sku));
    if (!chosen.isEmpty() && findText(chosen) < 0) {
        add(chosen, Entry::named);
    }
    setCurrentIndex(std::max(findText(chosen), 0));
    insertSeparator(count());
    add(tr("Make from this fleet…"), Entry::fromFleet);
    add(tr("Add a baseline…"), Entry::blank);
}

void BaselineBox::act(int row) {
    const auto entry = static_cast<Entry>(itemData(row).toInt());
    if (entry == Entry::none || entry == Entry::named) {
        chooseBaseline(*workspace_, entry == Entry::none ? "" : itemText(row).toStdString());
    } else {
        (new BaselineDialog(*workspace_, entry == Entry::fromFleet, window()))->open();
    }
    list(false);
}

} // namespace faultline::views
