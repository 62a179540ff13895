#pragma once

#include "core/features/telemetry/present/sheets.h"
#include "views/pages/page.h"
#include "views/pages/telemetry/telemetry_bar.h"
#include "views/workspace/background.h"

#include <QLabel>
#include <QTabBar>

namespace faultline::views {

/// Sensors, workload and events on one clock. Only the tab on show is worked out.
class TelemetryPage : public Page {
    Q_OBJECT

public:
    explicit TelemetryPage(Workspace& workspace, QWidget* parent = nullptr);

    bool isIdle() const { return work_.isIdle(); }

private:
    void refresh() override;
    telemetry::SheetRequest sheetRequest() const;
    void showSheet(const telemetry::Sheet& sheet);
    void followFocus();

    TelemetryBar* bar_;
    QTabBar* tabs_;
    /// A view for each tab, and then `absence_`.
    QStackedWidget* sheets_;
    QLabel* absence_;
    QLabel* remarks_;
    telemetry::FramePtr frame_;
    std::optional<std::tuple<std::shared_ptr<const Snapshot>, Scope, Settings, telemetry::SheetRequest>>
        asked_;
    Background work_{this};
};

} // namespace faultline::views
