#pragma once

#include "core/features/prediction/forecast.h"
#include "views/plots/figure_view.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/workspace/workspace.h"

#include <QPushButton>
#include <QTabWidget>

namespace faultline::views {

/// The chains, the alarms, the topics and the findings in words. Each list has its chosen row in full beside
/// it.
class PredictionLists : public QTabWidget {
    Q_OBJECT

public:
    explicit PredictionLists(Workspace& workspace, QWidget* parent = nullptr);

    void showResults(prediction::ForecastPtr forecast);
    /// Narrows the alarms to the outcomes with these keys; with none, it widens them again.
    void showOutcomes(std::vector<std::string> keys);
    /// Shows the lines of an alarm or a miss, by its place in Forecast::events.
    void openEvent(std::optional<std::size_t> event);
    std::optional<std::size_t> openedEvent() const;

signals:
    void eventOpened();

private:
    /// Only the tab on show is filled.
    void fill();
    void fillChains();
    void fillEvents();
    void fillTopics();
    std::size_t chosenChain() const;
    void toggleChain(std::size_t row);

    Workspace* workspace_;
    prediction::ForecastPtr forecast_;
    // Choices are kept by identity and not by row, since a slider changes the rows.
    std::string chain_;
    std::optional<std::pair<NodeId, Time>> event_;
    std::optional<std::size_t> topic_;

    TableView* chains_;
    SectionView* steps_;
    QPushButton* switch_;
    TableView* events_;
    SectionView* lines_;
    TableView* topics_;
    plots::FigureView* topicPlot_;
    SectionView* findings_;
};

} // namespace faultline::views
