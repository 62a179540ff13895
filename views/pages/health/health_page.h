#pragma once

#include "core/features/health/present/describe.h"
#include "views/pages/page.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"

#include <QTabWidget>

namespace faultline::views {

/// What is wrong with each node's hardware and system, by its checks, its listings, its logs and its drains.
class HealthPage : public Page {
    Q_OBJECT

public:
    explicit HealthPage(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh() override;
    void fillTab();
    QWidget* checksButton();

    health::FindingsPtr found_;
    std::vector<health::Action> actionsShown_;
    std::vector<std::size_t> checksShown_;
    SectionView* summary_;
    TableView* findings_;
    QTabWidget* tabs_;
    TableView* matrix_;
    TableView* checks_;
    TableView* actions_;
};

} // namespace faultline::views
