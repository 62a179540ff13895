#pragma once

#include "core/features/correlation/correlation.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/workspace/workspace.h"

#include <QTabWidget>

namespace faultline::views {

/// The incidents, the outages, the findings in words, the hotspots, the repeat offenders and the causes.
class FailureLists : public QTabWidget {
    Q_OBJECT

public:
    explicit FailureLists(Workspace& workspace, QWidget* parent = nullptr);

    /// `significance` is null until it is known.
    void showResults(correlation::CorrelationPtr correlation, correlation::SignificancePtr significance);

private:
    /// Only the tab on show is filled.
    void fill();
    void connectRows(TableView* table,
                     const std::function<std::vector<failures::OutageAt>(std::size_t row)>& outagesOf);

    Workspace* workspace_;
    correlation::CorrelationPtr correlation_;
    correlation::SignificancePtr significance_;
    TableView* incidents_;
    TableView* outages_;
    SectionView* findings_;
    TableView* hotspots_;
    TableView* repeaters_;
    TableView* causes_;
};

} // namespace faultline::views
