#include "views/panels/search_box.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "views/plots/qt_text.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::views {

SearchBox::SearchBox(Workspace& workspace, QWidget* parent) : QLineEdit(parent), workspace_(&workspace) {
    setPlaceholderText(tr("Find a node, a rack, a hostlist or text in logs  (Ctrl+F)"));
    setAccessibleName(tr("Search"));
    setClearButtonEnabled(true);
    auto* names = new QStringListModel(this);
    auto* suggestions = new QCompleter(names, this);
    suggestions->setCaseSensitivity(Qt::CaseInsensitive);
    suggestions->setFilterMode(Qt::MatchContains);
    setCompleter(suggestions);

    connect(this, &QLineEdit::returnPressed, this, &SearchBox::search);
    connect(suggestions, qOverload<const QString&>(&QCompleter::activated), this, &SearchBox::search,
            Qt::QueuedConnection);
    connect(&workspace, &Workspace::stateChanged, this, [this] {
        const auto& state = workspace_->state();
        if (!isModified() && state.focus.name.empty() && state.scope.nodes.empty() &&
            state.lines.query == LineFilter().query) {
            clear();
        }
    });
    connect(&workspace, &Workspace::snapshotChanged, names, [this, names] {
        QStringList all;
        for (const auto& group : workspace_->snapshot().topology().groups()) {
            all << qs(group.name);
        }
        for (const auto& host : workspace_->snapshot().records().hosts) {
            all << qs(host);
        }
        names->setStringList(all);
    });
}

void SearchBox::search() {
    setModified(false);
    const auto wanted = text().trimmed().toStdString();
    const auto& snapshot = workspace_->snapshot();
    if (const auto node = snapshot.findNode(wanted)) {
        workspace_->setFocus(*node);
        return;
    }
    for (const auto& level : snapshot.topology().levels()) {
        if (const auto group = snapshot.topology().find(level, wanted)) {
            workspace_->setFocus(*group);
            return;
        }
    }
    try {
        auto scope = workspace_->state().scope;
        scope.groups.clear();
        scope.nodes = expandHostlist(wanted);
        const auto isNode = [&](const auto& name) { return snapshot.findNode(name).has_value(); };
        // Words with blanks between them are a hostlist only if all are nodes: a node may be called 79.
        if (!wanted.empty() &&
            (contains(wanted, " ") && !contains(wanted, "[") ? !std::ranges::all_of(scope.nodes, isNode)
                                                             : std::ranges::none_of(scope.nodes, isNode))) {
            fail("This case has no node or rack called {}.", wanted);
        }
        if (!wanted.empty()) {
            workspace_->setScope(std::move(scope));
        }
    } catch (const Error& error) {
        if (!workspace_->snapshot().records().logs.empty()) {
            workspace_->filterLines([&](LineFilter& filter) { filter = {.query = {wanted}}; });
            workspace_->choose(pageChoice, std::string(page::logs.key));
            return;
        }
        QToolTip::showText(mapToGlobal(rect().bottomLeft()), plainTooltip(error.what()), this);
    }
}

} // namespace faultline::views
