#include "views/pages/prediction/prediction_lists.h"

#include "core/features/prediction/present/describe.h"
#include "core/features/prediction/present/figures.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

/// In the order in which they are added.
enum PredictionTab : std::uint8_t { chainsTab, eventsTab, topicsTab, findingsTab };

} // namespace

PredictionLists::PredictionLists(Workspace& workspace, QWidget* parent)
    : QTabWidget(parent), workspace_(&workspace), chains_(named<TableView>("chains")),
      steps_(named<SectionView>("steps")), switch_(named<QPushButton>("switchChain")),
      events_(named<TableView>("alarms")), lines_(named<SectionView>("alarmLines")),
      topics_(named<TableView>("topics")), topicPlot_(named<plots::FigureView>("topicsOverTime")),
      findings_(named<SectionView>("predictionFindings")) {
    setObjectName("digests");
    setTabPosition(QTabWidget::South);
    chains_->addFooter(nestedRow({switch_, spareRoom}));
    addTab(splitAcross({{chains_, 400}, {inCard(steps_), 470}}), tr("Chains"));
    addTab(splitAcross({{events_, 470}, {inCard(lines_), 400}}), tr("Alarms"));
    addTab(splitAcross({{topics_, 500}, {topicPlot_, 370}}), tr("Topics"));
    addTab(inCard(findings_), tr("Findings"));
    bind(lines_, workspace);
    shareTime(topicPlot_, workspace);

    connect(this, &QTabWidget::currentChanged, this, &PredictionLists::fill);
    connect(chains_, &TableView::chosen, this, [this](const std::vector<std::size_t>& rows) {
        chain_ = forecast_->chains.at(rows[0]).id;
        fillChains();
    });
    connect(switch_, &QPushButton::clicked, this, [this] { toggleChain(chosenChain()); });
    connect(events_, &TableView::chosen, this, [this](const std::vector<std::size_t>& rows) {
        openEvent(rows[0]);
        workspace_->setFocus(forecast_->events.at(rows[0]).node);
    });
    connect(events_, &TableView::opened, this, [this](std::size_t row) {
        if (const auto lines = prediction::evidenceOf(*forecast_, forecast_->events.at(row));
            !lines.empty()) {
            workspace_->reveal(lines.back());
        }
    });
    connect(topics_, &TableView::chosen, this, [this](const std::vector<std::size_t>& rows) {
        topic_ = rows[0];
        fillTopics();
    });
    connect(topicPlot_, &plots::FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
        topic_ = items.empty() ? std::nullopt : std::optional<std::size_t>(items[0].key);
        fillTopics();
    });
}

void PredictionLists::showResults(prediction::ForecastPtr forecast) {
    if (forecast_ && forecast_->trial != forecast->trial) {
        event_.reset();
        topic_.reset();
    }
    forecast_ = std::move(forecast);
    fill();
}

void PredictionLists::showOutcomes(std::vector<std::string> keys) {
    events_->setMatch({keys.empty() ? "" : "outcome", std::move(keys)});
    setCurrentIndex(eventsTab);
}

void PredictionLists::openEvent(std::optional<std::size_t> event) {
    event_.reset();
    if (event) {
        event_ = {forecast_->events.at(*event).node, forecast_->events.at(*event).time};
        setCurrentIndex(eventsTab);
    }
    fillEvents();
    if (const auto rows = events_->grid().selectionModel()->selectedRows(); !rows.empty()) {
        events_->grid().scrollTo(rows[0]);
    }
    emit eventOpened();
}

std::optional<std::size_t> PredictionLists::openedEvent() const {
    const auto& events = forecast_->events;
    const auto found = std::ranges::find(events, event_, [](const prediction::Event& each) {
        return std::optional(std::pair(each.node, each.time));
    });
    return found == events.end() ? std::nullopt : std::optional<std::size_t>(found - events.begin());
}

void PredictionLists::fill() {
    switch (currentIndex()) {
    case chainsTab:
        chains_->setTable(prediction::chainTable(forecast_));
        fillChains();
        break;
    case eventsTab:
        events_->setTable(prediction::eventTable(forecast_));
        fillEvents();
        break;
    case topicsTab:
        topics_->setTable(prediction::topicTable(forecast_->trial));
        fillTopics();
        break;
    default: findings_->setSections({prediction::inWords(*forecast_)});
    }
}

void PredictionLists::fillChains() {
    const auto chosen = chosenChain();
    const auto& result = forecast_->chains.at(chosen);
    chains_->selectWhere([&](std::size_t row) { return row == chosen; });
    steps_->setSections({prediction::inspect(result)});
    switch_->setText(result.trigger.kept == 0 ? tr("Switch on") : tr("Switch off"));
}

void PredictionLists::fillEvents() {
    const auto opened = openedEvent();
    events_->selectWhere([&](std::size_t row) { return row == opened; });
    lines_->setSections(
        {opened ? prediction::inspect(*forecast_, forecast_->events[*opened])
                : Section{"", {Remark{Tone::plain, "Click an alarm or a miss to see its lines."}}}});
}

void PredictionLists::fillTopics() {
    topics_->selectWhere([&](std::size_t row) { return row == topic_; });
    topicPlot_->setFigure(prediction::topicsOverTime(forecast_->trial, topic_));
}

std::size_t PredictionLists::chosenChain() const {
    const auto found = std::ranges::find(forecast_->chains, chain_, &prediction::ChainResult::id);
    return found == forecast_->chains.end() ? 0 : static_cast<std::size_t>(found - forecast_->chains.begin());
}

void PredictionLists::toggleChain(std::size_t row) {
    workspace_->edit(tr("switching of a chain"), [&](ViewState& state) {
        prediction::toggleChain(state.settings, forecast_->chains.at(row).id);
    });
}

} // namespace faultline::views
