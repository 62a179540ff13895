#include "views/pages/telemetry/telemetry_bar.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/features/telemetry/settings.h"
#include "views/plots/enlarger.h"
#include "views/plots/qt_text.h"
#include "views/widgets/control_row.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"

#include <QtWidgets>

#include <set>

namespace faultline::views {
namespace {

void offerNames(QComboBox* box, const std::vector<std::string>& names, const std::string& current) {
    QStringList texts;
    std::ranges::for_each(names, [&](const std::string& name) { texts << qs(name); });
    // A list that is open must not change under the mouse.
    if (box->property("offered").toStringList() != texts) {
        box->setProperty("offered", texts);
        box->clear();
        box->addItems(texts);
    }
    box->setCurrentIndex(static_cast<int>(texts.indexOf(qs(current))));
}

} // namespace

TelemetryBar::TelemetryBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), level_(named<QComboBox>("telemetry.level")),
      resolution_(named<QComboBox>("telemetry.resolution_s")), member_(named<QComboBox>("member")),
      metric_(named<QComboBox>("metric")), lanes_(named<QToolButton>("lanes")) {
    lanes_->setText(tr("Metrics"));
    lanes_->setPopupMode(QToolButton::InstantPopup);
    lanes_->setMenu(new QMenu(lanes_));
    setProperty(plots::Enlarger::staysProperty, true);
    layOutColumn(this,
                 {new ControlRow({labelled("Level", level_), labelled("Bins", resolution_),
                                  labelled("Partial sums", choiceBox(setting::partialSums, workspace)),
                                  labelled("Show", member_), labelled("Metric", metric_), lanes_},
                                 nullptr)},
                 {.margins = noMargins});
    member_->parentWidget()->hide();
    metric_->parentWidget()->hide();
    for (const auto& [box, letters] : {std::pair(level_, 5), {resolution_, 6}, {member_, 8}, {metric_, 12}}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(letters);
    }

    connect(level_, &QComboBox::textActivated, this, [this](const QString& level) {
        workspace_->set(setting::telemetryLevel.key, level.toStdString());
    });
    connect(resolution_, &QComboBox::activated, this, [this] {
        workspace_->set(setting::telemetryResolution.key, exactNumber(resolution_->currentData().toDouble()));
    });
    connect(member_, &QComboBox::textActivated, this,
            [this](const QString& name) { emit memberChosen(name.toStdString()); });
    connect(metric_, &QComboBox::textActivated, this,
            [this](const QString& name) { emit metricChosen(name.toStdString()); });
    connect(lanes_->menu(), &QMenu::aboutToShow, this, &TelemetryBar::fillLaneMenu);
}

void TelemetryBar::showSheet(const telemetry::Sheet& sheet) {
    using enum telemetry::SheetRequest::View;
    frame_ = sheet.frame;
    shownLanes_ = sheet.shown.lanes;
    offerNames(level_, frame_->levels, frame_->level);
    showResolution(frame_->step);
    offerNames(member_, mapped(frame_->members, &telemetry::Member::name), sheet.shown.member);
    offerNames(metric_, sheet.metrics, sheet.shown.metric);
    member_->parentWidget()->setVisible(sheet.shown.view == series &&
                                        frame_->level != telemetry::systemLevel);
    metric_->parentWidget()->setVisible(!sheet.metrics.empty());
    lanes_->setVisible(sheet.shown.view == series);
}

void TelemetryBar::showResolution(Duration step) {
    const double chosen = workspace_->settings().number(setting::telemetryResolution);
    std::set<double> lengths = {1, 10, 60, 300, 900, 3600, 21'600, 86'400, chosen};
    lengths.erase(0);
    resolution_->clear();
    resolution_->addItem(
        chosen == 0 && step > Duration() ? tr("auto: %1").arg(qs(displayDuration(step))) : tr("auto"), 0.0);
    for (const double seconds : lengths) {
        resolution_->addItem(qs(displayDuration(durationOfSeconds(seconds))), seconds);
    }
    resolution_->setCurrentIndex(resolution_->findData(chosen));
}

void TelemetryBar::fillLaneMenu() {
    auto* menu = lanes_->menu();
    menu->clear();
    for (std::size_t at = 0; frame_ && at < frame_->metrics.size(); ++at) {
        const auto& signal = frame_->metrics[at];
        auto* action = menu->addAction(qs(signal.label()).replace("&", "&&"));
        action->setCheckable(true);
        action->setChecked(std::ranges::count(shownLanes_, signal.name) > 0);
        connect(action, &QAction::triggered, this, [this, name = signal.name] {
            if (std::erase(shownLanes_, name) == 0) {
                shownLanes_.push_back(name);
            }
            emit lanesChosen(shownLanes_);
        });
    }
}

} // namespace faultline::views
