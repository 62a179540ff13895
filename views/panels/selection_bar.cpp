#include "views/panels/selection_bar.h"

#include "core/base/text.h"
#include "core/base/time_display.h"
#include "core/cluster/hostlist.h"
#include "views/plots/qt_text.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr std::size_t longestChip = 70;

} // namespace

SelectionBar::SelectionBar(Workspace& workspace, QWidget* parent) : QWidget(parent), workspace_(&workspace) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 0, 0, 0);
    row->setAlignment(Qt::AlignLeft);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    connect(&workspace, &Workspace::stateChanged, this, &SelectionBar::rebuild);
    // Its times may now be in another zone.
    connect(&workspace, &Workspace::snapshotChanged, this, [this] {
        shown_.reset();
        rebuild();
    });
    rebuild();
}

void SelectionBar::rebuild() {
    const auto& state = workspace_->state();
    const auto& marked = state.focus.outages;
    const auto focus = marked.size() > 1 ? counted(marked.size(), "outage")
                                         : state.focus.name.substr(state.focus.name.find_last_of('/') + 1);
    if (shown_ == std::tie(state.scope, focus, state.lines, state.asOf)) {
        return;
    }
    shown_.emplace(state.scope, focus, state.lines, state.asOf);
    for (auto* old : findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        old->hide();
        old->deleteLater();
    }
    layout()->addWidget(
        plainLabel(state.scope == Scope() ? tr("Showing all nodes") : tr("Showing only"), "soft"));
    for (const auto& group : state.scope.groups) {
        addChip(Scope{.groups = {group}}.describe(),
                [group](ViewState& next) { std::erase(next.scope.groups, group); });
    }
    if (!state.scope.nodes.empty()) {
        const auto hostlist = compressHostlist(state.scope.nodes);
        addChip(hostlist.size() <= longestChip ? hostlist
                                               : counted(state.scope.nodes.size(), "node") + ": " + hostlist,
                [](ViewState& next) { next.scope.nodes.clear(); });
    }
    if (state.scope.since || state.scope.until) {
        addChip(state.scope.since && state.scope.until
                    ? displayPeriod({*state.scope.since, *state.scope.until})
                    : Scope{state.scope.since, state.scope.until}.describe(),
                [](ViewState& next) { next.scope.since = next.scope.until = std::nullopt; });
    }
    addLineChips(state.lines);
    if (state.asOf) {
        layout()->addWidget(plainLabel(tr("· verdicts"), "soft"));
        addChip("as of " + displayTime(*state.asOf), [](ViewState& next) { next.asOf.reset(); });
    }
    if (!focus.empty()) {
        layout()->addWidget(plainLabel(tr("· focus"), "soft"));
        addChip(focus, [](ViewState& next) { next.focus = {}; });
    }
}

void SelectionBar::addLineChips(const LineFilter& filter) {
    const auto addFor = [&](auto LineFilter::* part) {
        LineFilter alone;
        alone.*part = filter.*part;
        if (alone != LineFilter()) {
            addChip(alone.describe(), [part](ViewState& next) { next.lines.*part = LineFilter().*part; });
        }
    };
    addFor(&LineFilter::query);
    addFor(&LineFilter::leastSeverity);
    addFor(&LineFilter::signature);
    addFor(&LineFilter::file);
    addFor(&LineFilter::templates);
    addFor(&LineFilter::hidden);
}

void SelectionBar::addChip(const std::string& text, std::function<void(ViewState&)> remove) {
    auto* chip = new QToolButton;
    chip->setProperty("chip", true);
    chip->setText(fontMetrics().elidedText(qs(text), Qt::ElideMiddle, 380).replace('&', "&&") + "  ×");
    chip->setToolTip(plainTooltip(shortened(text, 400) + "\nClick to take this off the selection."));
    layout()->addWidget(chip);
    connect(chip, &QToolButton::clicked, this,
            [this, remove = std::move(remove)] { workspace_->edit(tr("change of selection"), remove); });
}

} // namespace faultline::views
