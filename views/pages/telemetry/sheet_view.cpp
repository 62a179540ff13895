#include "views/pages/telemetry/sheet_view.h"

#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QSplitter>

namespace faultline::views {

SheetView::SheetView(telemetry::SheetRequest::View view, Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace) {
    layOutColumn(this, {arrange(view)}, {.margins = noMargins});
}

QWidget* SheetView::arrange(telemetry::SheetRequest::View view) {
    using enum telemetry::SheetRequest::View;
    // The parts of a braced list are made in order, which is that of the sheet's figures.
    switch (view) {
    case series: return addTraces("traces");
    case matrix: {
        auto* cells = addFigure("coefficients");
        connect(cells, &plots::FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
            if (!items.empty()) {
                const auto [a, b] = cells_.at(items[0].key);
                emit cellPicked(a, b);
            }
        });
        return splitAcross(
            {{splitDown({{cells, 330}, {addTable("withinMembers"), 130}}), 510},
             {splitDown({{addFigure("scatter"), 200}, {addFigure("lags"), 170}, {addControls(), 80}}), 360}});
    }
    case distributions:
        return splitDown({{splitAcross({{addFigure("ofSystem"), 1}, {addFigure("ofParts"), 1}}), 1},
                          {splitAcross({{addFigure("betweenParts"), 1}, {addTable("memberPairs"), 1}}), 1}});
    case workload:
        return splitAcross(
            {{splitDown({{splitAcross({{addFigure("cpuTimes"), 1}, {addFigure("runTimes"), 1}}), 1},
                         {splitAcross({{addFigure("cores"), 1}, {addFigure("queueTimes"), 1}}), 1}}),
              520},
             {addTraces("dailyCpuTime"), 350}});
    case events:
        return splitDown(
            {{splitAcross({{addFigure("ranks"), 1}, {addTraces("dailyEvents"), 1}}), 280},
             {splitAcross({{addFigure("eventsBetweenParts"), 1}, {addTable("eventClasses"), 1}}), 180}});
    case failures:
        return splitDown({{addFigure("course"), 290},
                          {splitAcross({{addTable("beforeFailures"), 560}, {addControls(), 310}}), 170}});
    case peers:
        return splitDown({{splitAcross({{addFigure("peers"), 350}, {addFigure("peerSeries"), 520}}), 260},
                          {splitAcross({{addTable("standings"), 560}, {addControls(), 310}}), 200}});
    }
    return nullptr;
}

plots::FigureView* SheetView::addFigure(const char* name) {
    bind(figures_.emplace_back(named<plots::FigureView>(name)), *workspace_);
    return figures_.back();
}

plots::FigureView* SheetView::addTraces(const char* name) {
    auto* view = addFigure(name);
    view->setBrushing(plots::FigureView::Brushing::onRelease);
    return view;
}

QWidget* SheetView::addTable(const char* name) {
    table_ = named<TableView>(name);
    bind(table_, *workspace_);
    return table_;
}

QWidget* SheetView::addControls() {
    controls_ = new ControlPanel(tr("Thresholds"));
    bind(controls_, *workspace_);
    return controls_;
}

void SheetView::showSheet(const telemetry::Sheet& sheet) {
    cells_ = sheet.cells;
    for (std::size_t at = 0; at < figures_.size(); ++at) {
        figures_[at]->setVisible(at < sheet.figures.size());
        figures_[at]->setFigure(at < sheet.figures.size() ? sheet.figures[at] : Figure());
    }
    if (table_ != nullptr) {
        table_->setTable(sheet.table);
        table_->setVisible(sheet.table.rows > 0);
    }
    if (controls_ != nullptr) {
        controls_->setControls(sheet.controls);
    }
}

} // namespace faultline::views
