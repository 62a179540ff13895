#include "views/pages/failures/failure_lists.h"

#include "core/base/ranges.h"
#include "core/features/correlation/present/describe.h"
#include "core/features/failures/present/describe.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

namespace faultline::views {
namespace {

/// Its rows stand for outages, which a Ref cannot; and the plots and the inspector show an incident's nodes.
Table forPage(Table table) {
    table.ref = nullptr;
    std::erase_if(table.columns, [](const Column& column) { return column.key == "hostlist"; });
    return table;
}

} // namespace

FailureLists::FailureLists(Workspace& workspace, QWidget* parent)
    : QTabWidget(parent), workspace_(&workspace), incidents_(named<TableView>("incidents")),
      outages_(named<TableView>("outages")), findings_(named<SectionView>("failureFindings")),
      hotspots_(named<TableView>("hotspots")), repeaters_(named<TableView>("repeaters")),
      causes_(named<TableView>("causes")) {
    setObjectName("digests");
    setTabPosition(QTabWidget::South);
    addTab(incidents_, tr("Incidents"));
    addTab(outages_, tr("Outages"));
    addTab(inCard(findings_), tr("Findings"));
    addTab(hotspots_, tr("Hotspots"));
    addTab(repeaters_, tr("Repeats"));
    addTab(causes_, tr("Causes"));
    connect(this, &QTabWidget::currentChanged, this, &FailureLists::fill);
    bind(findings_, workspace);
    bind(hotspots_, workspace);
    bind(repeaters_, workspace);
    connectRows(incidents_, [this](std::size_t row) { return correlation_->incidents.at(row).outages; });
    connectRows(outages_,
                [this](std::size_t row) { return std::vector{correlation_->reliability->shown.at(row)}; });
}

void FailureLists::connectRows(TableView* table,
                               const std::function<std::vector<failures::OutageAt>(std::size_t)>& outagesOf) {
    connect(table, &TableView::chosen, this, [this, outagesOf](const std::vector<std::size_t>& rows) {
        failures::OutageIndexes marked;
        std::ranges::for_each(
            rows, [&](std::size_t row) { std::ranges::copy(outagesOf(row), std::back_inserter(marked)); });
        workspace_->markOutages(correlation_->outages(), marked);
    });
    table->setHostsOfRow([this, outagesOf](std::size_t row) {
        return mapped(outagesOf(row), [this](failures::OutageAt at) {
            return std::string(correlation_->snapshot().name(correlation_->outages().all[at].node));
        });
    });
    connect(table, &TableView::opened, this, [this, outagesOf](std::size_t row) {
        workspace_->setScope(failures::scopeAround(correlation_->outages(), outagesOf(row)));
    });
}

void FailureLists::showResults(correlation::CorrelationPtr correlation,
                               correlation::SignificancePtr significance) {
    if (const auto before = std::exchange(correlation_, std::move(correlation));
        (!before || &before->snapshot() != &correlation_->snapshot()) &&
        currentIndex() <= indexOf(outages_)) {
        const QSignalBlocker quiet(this);
        setCurrentWidget(correlation_->incidents.empty() ? outages_ : incidents_);
    }
    significance_ = std::move(significance);
    fill();
}

void FailureLists::fill() {
    const auto marked = failures::findNamed(correlation_->outages(), workspace_->state().focus.outages);
    const auto isMarked = [&](failures::OutageAt at) { return std::ranges::binary_search(marked, at); };
    const auto& reliability = correlation_->reliability;
    const auto* shown = currentWidget();
    incidents_->setTable(shown == incidents_ ? forPage(correlation::incidentTable(correlation_)) : Table());
    incidents_->selectWhere(
        [&](std::size_t row) { return std::ranges::all_of(correlation_->incidents[row].outages, isMarked); });
    outages_->setTable(shown == outages_ ? forPage(failures::outageTable(reliability)) : Table());
    outages_->selectWhere([&](std::size_t row) { return isMarked(reliability->shown[row]); });
    hotspots_->setTable(shown == hotspots_ ? correlation::hotspotTable(correlation_) : Table());
    repeaters_->setTable(shown == repeaters_ ? failures::repeaterTable(reliability) : Table());
    causes_->setTable(shown == causes_ ? failures::causeTable(*reliability) : Table());
    if (shown == findings_->parentWidget()) {
        findings_->setSections({correlation::inWords(*correlation_, significance_.get())});
    }
}

} // namespace faultline::views
