#pragma once

#include "core/features/telemetry/present/sheets.h"
#include "views/plots/figure_view.h"
#include "views/widgets/control_panel.h"
#include "views/widgets/table_view.h"
#include "views/workspace/workspace.h"

#include <QWidget>

namespace faultline::views {

/// One tab of the Telemetry page: some figures, a table and some settings.
class SheetView : public QWidget {
    Q_OBJECT

public:
    SheetView(telemetry::SheetRequest::View view, Workspace& workspace, QWidget* parent = nullptr);

    void showSheet(const telemetry::Sheet& sheet);

signals:
    void cellPicked(const std::string& a, const std::string& b);

private:
    QWidget* arrange(telemetry::SheetRequest::View view);
    plots::FigureView* addFigure(const char* name);
    /// A drag with Shift selects time.
    plots::FigureView* addTraces(const char* name);
    QWidget* addTable(const char* name);
    QWidget* addControls();

    Workspace* workspace_;
    /// In the order of a sheet's figures.
    std::vector<plots::FigureView*> figures_;
    TableView* table_ = nullptr;
    ControlPanel* controls_ = nullptr;
    std::vector<std::pair<std::string, std::string>> cells_;
};

} // namespace faultline::views
