#pragma once

#include "core/features/telemetry/present/sheets.h"
#include "views/workspace/workspace.h"

#include <QComboBox>
#include <QToolButton>
#include <QWidget>

namespace faultline::views {

/// The level and the resolution, which are settings, and what the tab on show offers a choice of.
class TelemetryBar : public QWidget {
    Q_OBJECT

public:
    explicit TelemetryBar(Workspace& workspace, QWidget* parent = nullptr);

    void showSheet(const telemetry::Sheet& sheet);

signals:
    void memberChosen(const std::string& name);
    void metricChosen(const std::string& name);
    void lanesChosen(const std::vector<std::string>& names);

private:
    void showResolution(Duration step);
    void fillLaneMenu();

    Workspace* workspace_;
    QComboBox* level_;
    QComboBox* resolution_;
    QComboBox* member_;
    QComboBox* metric_;
    QToolButton* lanes_;
    telemetry::FramePtr frame_;
    std::vector<std::string> shownLanes_;
};

} // namespace faultline::views
