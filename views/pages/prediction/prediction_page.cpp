#include "views/pages/prediction/prediction_page.h"

#include "core/features/prediction/feature.h"
#include "core/features/prediction/present/describe.h"
#include "core/features/prediction/present/figures.h"
#include "core/present/window_words.h"
#include "core/workbench/saved_model.h"
#include "views/plots/qt_text.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"
#include "views/workspace/bindings.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

/// In the order in which they are added.
enum PredictionFace : std::uint8_t { absenceFace, resultsFace, waitingFace };

} // namespace

PredictionPage::PredictionPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), tally_(named<TallyBar>("scores")),
      timeline_(named<plots::FigureView>("alarmTimeline")), tradeoffs_(named<plots::FigureView>("tradeoffs")),
      controls_(new ControlPanel(tr("Alarms"))), lists_(new PredictionLists(workspace)),
      absence_(wrappedLabel()), progress_(new QProgressBar) {
    auto* empty =
        new EmptyState(tr("No prediction"),
                       tr("This page learns the chains of messages that come before a node fails, and tests "
                          "them on the week that follows. It works best with five weeks of all the nodes' "
                          "syslog. With the jobs, it also names those at risk."),
                       "tar czf logs.tar.gz /var/log/messages*\n" + qs(sacctCommand) + " > sacct.txt");
    auto* cause = new QVBoxLayout;
    cause->addWidget(absence_);
    empty->addForm(cause);
    addWidget(empty);
    addWidget(buildResults());
    addWidget(buildWaiting());

    timeline_->setProperty(mainCardProperty, true);
    timeline_->setBrushing(plots::FigureView::Brushing::onRelease);
    bind(timeline_, workspace);
    bind(controls_, workspace);
    connect(timeline_, &plots::FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
        lists_->openEvent(items.empty() ? std::nullopt : std::optional<std::size_t>(items[0].key));
    });
    connect(lists_, &PredictionLists::eventOpened, this, &PredictionPage::drawTimeline);
    connect(tally_, &TallyBar::pressed, this, [this](int card) {
        lists_->showOutcomes(card < 0 ? std::vector<std::string>()
                                      : prediction::outcomesOfCount(static_cast<std::size_t>(card)));
    });
    connect(&work_, &Background::failed, this, [this](const QString& message) {
        absence_->setText(message);
        setCurrentIndex(absenceFace);
    });
    follow<logFor>();
}

QWidget* PredictionPage::buildResults() {
    controls_->addButton(buildSaveButton());
    auto* side = inColumn({{tradeoffs_, 1}, controls_}, {.margins = noMargins, .spacing = 8});
    auto* panes = splitDown({{splitAcross({{timeline_, 570}, {side, 300}}), 265}, {lists_, 235}});
    return inColumn({tally_, {panes, 1}}, pageGaps);
}

QWidget* PredictionPage::buildWaiting() {
    constexpr int steps = 100;
    progress_->setRange(0, steps);
    progress_->setTextVisible(false);
    progress_->setFixedSize(260, 6);
    auto* waiting = new QWidget;
    auto* layout = new QVBoxLayout(waiting);
    layout->addStretch();
    layout->addWidget(plainLabel(tr("Learning what comes before failures…"), "soft"), 0, Qt::AlignCenter);
    layout->addWidget(progress_, 0, Qt::AlignCenter);
    layout->addStretch();
    ticker_.setInterval(200);
    connect(&ticker_, &QTimer::timeout, this,
            [this] { progress_->setValue(static_cast<int>(work_.fraction() * steps)); });
    connect(this, &QStackedWidget::currentChanged, this,
            [this](int face) { face == waitingFace ? ticker_.start() : ticker_.stop(); });
    return waiting;
}

QWidget* PredictionPage::buildSaveButton() {
    auto* button = named<QToolButton>("saveModel");
    button->setProperty("quiet", true);
    button->setText(tr("Save…"));
    button->setToolTip(tr("Save the latest model with these settings, for faultline predict --model"));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    auto* inCase = button->menu()->addAction(tr("Keep the model in the case"), this, [this] { save({}); });
    inCase->setObjectName("keepModel");
    connect(button->menu(), &QMenu::aboutToShow, this,
            [this, inCase] { inCase->setEnabled(!workspace().file().isReadOnly()); });
    button->menu()
        ->addAction(tr("Save the model as a file…"), this,
                    [this] {
                        const auto name =
                            askWhereToSave(this, tr("Save model"), "model.json", {tr("Model (*.json)")});
                        if (!name.isEmpty()) {
                            save(pathOf(name));
                        }
                    })
        ->setObjectName("exportModel");
    return button;
}

void PredictionPage::refresh() {
    const auto& request = workspace().request();
    const std::pair subject(result<logFor>(), prediction::trialSettings(request.settings));
    if (std::exchange(subject_, subject) != subject) {
        work_.cancel();
        forecast_ = nullptr;
    }
    if (!forecast_) {
        setCurrentIndex(waitingFace);
    }
    work_.replace([this, request, subject](Progress& progress) {
        const auto forecast = prediction::forecastFor(request.watchedBy(progress));
        return [this, subject, forecast, curves = prediction::curvesFor(request, forecast)] {
            if (subject == subject_) {
                present(forecast, *curves);
            }
        };
    });
}

void PredictionPage::hideEvent(QHideEvent* event) {
    if (!event->spontaneous() && !work_.isIdle()) {
        work_.cancel();
        invalidate();
    }
    Page::hideEvent(event);
}

void PredictionPage::present(prediction::ForecastPtr forecast, const prediction::Curves& curves) {
    if (std::exchange(forecast_, forecast) == forecast) {
        return;
    }
    if (!forecast_->trial->shortfall.empty() || forecast_->chains.empty()) {
        absence_->setText(qs(inWindowWords(prediction::headline(*forecast_).text.text())));
        setCurrentIndex(absenceFace);
        return;
    }
    tally_->setTally(prediction::tally(forecast_->score));
    controls_->setControls(prediction::controls(*forecast_));
    tradeoffs_->setFigure(prediction::tradeoffs(*forecast_, curves));
    lists_->showResults(std::move(forecast));
    drawTimeline();
    setCurrentIndex(resultsFace);
}

void PredictionPage::drawTimeline() {
    timeline_->setFigure(prediction::timeline(forecast_, lists_->openedEvent()));
}

void PredictionPage::save(const std::filesystem::path& path) {
    runOrShowError(this, [&] {
        auto model = prediction::modelToKeep(*forecast_->trial, workspace().settings());
        if (path.empty()) {
            workspace().file().write([model](Workbench& workbench) { keepModel(workbench, model); });
        } else {
            saveModel(path, model);
        }
        QToolTip::showText(QCursor::pos(),
                           path.empty() ? tr("The model is kept in the case") : tr("The model is saved"));
    });
}

} // namespace faultline::views
