#include "views/panels/topology_panel.h"

#include "core/base/ranges.h"
#include "core/cluster/hostlist.h"
#include "core/features/outliers/feature.h"
#include "core/features/verdicts/feature.h"
#include "core/workbench/inspection.h"
#include "views/plots/qt_text.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"
#include "views/workspace/bisecting.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

Ref refOf(const QModelIndex& index) {
    Ref ref;
    ref.kind = static_cast<Ref::Kind>(index.data(Qt::UserRole).toInt());
    ref.id = index.data(Qt::UserRole + 1).toUInt();
    return ref;
}

/// Levels need not nest, but a tree must: the racks, and those levels above and below that fit with them.
std::vector<std::size_t> nestedLevels(const Topology& topology) {
    std::vector<std::size_t> chain;
    const auto rack = topology.rackLevel();
    for (std::size_t level = 0; rack && level < topology.levels().size(); ++level) {
        const bool fits = (chain.empty() || topology.nests(level, chain.back())) &&
                          (level > *rack || topology.nests(*rack, level));
        const auto groups = topology.groupsAt(level).size();
        const bool adds = groups > 1 && (level > *rack ? groups > topology.groupsAt(chain.back()).size()
                                                       : groups < topology.racks().size());
        if (level == *rack || (fits && adds)) {
            chain.push_back(level);
        }
    }
    return chain;
}

/// Reads the results as it paints, so that a drag costs only the rows on screen.
class StatusPainter : public QStyledItemDelegate {
public:
    StatusPainter(Workspace& workspace, QObject* parent)
        : QStyledItemDelegate(parent), workspace_(&workspace) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {60, 22};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const auto& theme = colours();
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, option.palette.highlight());
        }
        auto area = option.rect.adjusted(2, 0, -8, 0);
        painter->setFont(fontOfSize(11));
        painter->setPen(theme.soft);
        const auto verdicts = workspace_->verdicts();
        const auto grades = workspace_->results().of<outliers::gradesFor>();
        for (const auto& [tone, text] :
             verdicts&& grades ? badgesOf(*verdicts, *grades, refOf(index)) : Badges()) {
            painter->drawText(area, Qt::AlignRight | Qt::AlignVCenter, qs(text));
            area.setRight(area.right() - painter->fontMetrics().horizontalAdvance(qs(text)) -
                          (text.empty() ? 0 : 3));
            plots::drawMark(*painter, QPointF(area.right() - 4, area.center().y() + 1), 8, tone,
                            theme.of(tone));
            area.setRight(area.right() - 15);
        }
        painter->setFont(option.font);
        painter->setPen(theme.ink);
        painter->drawText(
            area, Qt::AlignVCenter,
            option.fontMetrics.elidedText(index.data().toString(), Qt::ElideMiddle, area.width()));
    }

private:
    Workspace* workspace_;
};

} // namespace

void scopeToGroup(Workspace& workspace, GroupId group, bool add) {
    const auto& topology = workspace.snapshot().topology();
    auto scope = workspace.state().scope;
    if (!add) {
        scope.groups.clear();
        scope.nodes.clear();
    }
    const GroupName name{topology.levels()[topology.group(group).level], topology.group(group).name};
    std::erase(scope.groups, name);
    scope.groups.push_back(name);
    workspace.setScope(std::move(scope));
}

TopologyPanel::TopologyPanel(Workspace& workspace, QWidget* parent)
    : QTreeWidget(parent), workspace_(&workspace) {
    setProperty("flat", true);
    setAccessibleName(tr("Topology"));
    setHeaderHidden(true);
    setUniformRowHeights(true);
    setIndentation(12);
    setExpandsOnDoubleClick(false);
    setItemDelegate(new StatusPainter(workspace, this));
    connect(&workspace, &Workspace::snapshotChanged, this, &TopologyPanel::rebuild);
    workspace.results().follow<verdicts::verdictsSoFar, outliers::gradesFor>(
        this, [this] { viewport()->update(); });
    connect(&workspace, &Workspace::focusChanged, this, &TopologyPanel::followFocus);
    connect(this, &QTreeWidget::itemSelectionChanged, this, [this] {
        if (!following_ && !selectedIndexes().empty()) {
            workspace_->setFocus(refOf(selectedIndexes().first()));
        }
    });
    connect(this, &QTreeWidget::activated, this, [this](const QModelIndex& index) {
        if (const auto ref = refOf(index); ref.kind == Ref::Kind::group) {
            scopeToGroup(*workspace_, idAt<GroupId>(ref.id), false);
        }
    });
}

void TopologyPanel::rebuild() {
    const QScopedValueRollback guard(following_, true);
    clear();
    items_.clear();
    const auto nodes = indexesWhere<NodeId>(workspace_->snapshot().nodeCount(), [](NodeId) { return true; });
    const auto& topology = workspace_->snapshot().topology();
    // Built apart and added at once, which spares the view a signal for each item.
    QTreeWidgetItem top;
    addBranches(&top, nodes, nestedLevels(topology));
    addTopLevelItems(top.takeChildren());
    for (const auto& [key, item] : items_) {
        if (key.first == Ref::Kind::group &&
            topology.group(idAt<GroupId>(key.second)).level < topology.rackLevel()) {
            item->setExpanded(true);
        }
    }
}

QTreeWidgetItem* TopologyPanel::addItem(QTreeWidgetItem* parent, Ref ref, const std::string& name) {
    auto* item = new QTreeWidgetItem(parent, {qs(name)});
    if (name.size() > 14) {
        item->setToolTip(0, plainTooltip(name));
    }
    item->setData(0, Qt::UserRole, static_cast<int>(ref.kind));
    item->setData(0, Qt::UserRole + 1, ref.id);
    return items_[{ref.kind, ref.id}] = item;
}

void TopologyPanel::addBranches(QTreeWidgetItem* parent, std::span<const NodeId> nodes,
                                std::span<const std::size_t> levels) {
    const auto& snapshot = workspace_->snapshot();
    if (levels.empty()) {
        for (const auto node : nodes) {
            addItem(parent, node, snapshot.name(node));
        }
        return;
    }
    std::map<GroupId, std::vector<NodeId>> placed;
    std::vector<NodeId> unplaced;
    for (const auto node : nodes) {
        const auto group = snapshot.topology().groupOf(node, levels[0]);
        (group ? placed[*group] : unplaced).push_back(node);
    }
    for (const auto& [group, members] : placed) {
        addBranches(addItem(parent, group, snapshot.topology().label(group)), members, levels.subspan(1));
    }
    addBranches(parent, unplaced, levels.subspan(1));
}

void TopologyPanel::followFocus() {
    const QScopedValueRollback guard(following_, true);
    const auto found = items_.find({workspace_->focus().kind, workspace_->focus().id});
    if (found == items_.end()) {
        clearSelection();
    } else {
        setCurrentItem(found->second);
    }
}

void TopologyPanel::contextMenuEvent(QContextMenuEvent* event) {
    const auto ref = refOf(currentIndex());
    if (!ref) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const auto group = idAt<GroupId>(ref.id); ref.kind == Ref::Kind::group) {
        menu->addAction(tr("Show only this"), this,
                        [this, group] { scopeToGroup(*workspace_, group, false); });
        menu->addAction(tr("Add to the selection"), this,
                        [this, group] { scopeToGroup(*workspace_, group, true); });
        menu->addAction(bisectLabel(*workspace_, group), this,
                        [this, group] { bisectGroup(*workspace_, group); });
    }
    menu->addAction(tr("Copy as hostlist"), this, [this, ref] {
        copyAndTell(qs(compressHostlist(hostsOf(ref, workspace_->snapshot()))), this);
    });
    // An import may give the ids other meanings.
    connect(workspace_, &Workspace::snapshotChanged, menu, &QMenu::close);
    menu->popup(event->globalPos());
}

} // namespace faultline::views
