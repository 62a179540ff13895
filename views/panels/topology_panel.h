#pragma once

#include "core/cluster/ids.h"
#include "views/workspace/workspace.h"

#include <QTreeWidget>

#include <map>
#include <span>

namespace faultline::views {

/// The cluster as a tree, with what is wrong in each part. A click focuses; a double click narrows the scope.
class TopologyPanel : public QTreeWidget {
    Q_OBJECT

public:
    explicit TopologyPanel(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void rebuild();
    void addBranches(QTreeWidgetItem* parent, std::span<const NodeId> nodes,
                     std::span<const std::size_t> levels);
    QTreeWidgetItem* addItem(QTreeWidgetItem* parent, Ref ref, const std::string& name);
    void followFocus();

    Workspace* workspace_;
    std::map<std::pair<Ref::Kind, std::uint32_t>, QTreeWidgetItem*> items_;
    bool following_ = false;
};

/// Narrows the scope to a group, or with `add` widens it by one.
void scopeToGroup(Workspace& workspace, GroupId group, bool add);

} // namespace faultline::views
