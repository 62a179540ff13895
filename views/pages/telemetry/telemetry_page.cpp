#include "views/pages/telemetry/telemetry_page.h"

#include "core/base/text.h"
#include "core/findings/pages.h"
#include "core/present/window_words.h"
#include "views/pages/telemetry/sheet_view.h"
#include "views/plots/qt_text.h"
#include "views/widgets/elided_label.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr const char* sheetChoice = pageChoices::telemetryView;
constexpr const char* memberChoice = pageChoices::telemetryMember;
constexpr const char* metricChoice = pageChoices::telemetryMetric;
/// These two hold one name on each line.
constexpr const char* lanesChoice = "telemetry.lanes";
constexpr const char* cellChoice = "telemetry.pair";

/// In the order of telemetry::SheetRequest::View.
constexpr std::array<std::string_view, 7> sheetTitles = {
    "Series", "Matrix", "Distributions", "Workload", "Events", "Around failures", "Peers"};

} // namespace

TelemetryPage::TelemetryPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), bar_(new TelemetryBar(workspace)), tabs_(named<QTabBar>("telemetryViews")),
      sheets_(new QStackedWidget), absence_(wrappedLabel({}, "soft")), remarks_(new ElidedLabel) {
    addWidget(new EmptyState(
        tr("No sensors, jobs or logs"),
        tr("This page puts power, temperature, workload and events on one clock. It reads any table of time, "
           "node and metrics, answers of Prometheus, and what these commands write:"),
        "nvidia-smi --query-gpu=timestamp,index,power.draw,temperature.gpu,utilization.gpu \\\n"
        "    --format=csv -l 60 > $(hostname).csv\n"
        "while sleep 300; do date -Is; ipmitool sdr; done > $(hostname).sdr"));
    tabs_->setShape(QTabBar::RoundedSouth);
    tabs_->setExpanding(false);
    tabs_->setDrawBase(false);
    for (std::size_t at = 0; at < sheetTitles.size(); ++at) {
        auto* view = new SheetView(static_cast<telemetry::SheetRequest::View>(at), workspace);
        connect(view, &SheetView::cellPicked, this, [&workspace](const std::string& a, const std::string& b) {
            workspace.choose(cellChoice, join(std::array{a, b}, "\n"));
        });
        sheets_->addWidget(view);
        tabs_->addTab(qs(sheetTitles.at(at)));
    }
    absence_->setAlignment(Qt::AlignCenter);
    sheets_->addWidget(absence_);

    auto* content =
        inColumn({bar_, remarks_, {sheets_, 1}, tabs_}, {.margins = {10, 6, 10, 2}, .spacing = 4});
    // Otherwise its widest tab would take room from the side panels, whatever page is on show.
    content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    addWidget(content);

    connect(tabs_, &QTabBar::currentChanged, this,
            [&workspace](int at) { workspace.choose(sheetChoice, std::string(sheetTitles.at(at))); });
    connect(bar_, &TelemetryBar::memberChosen, this,
            [&workspace](const std::string& name) { workspace.choose(memberChoice, name); });
    connect(bar_, &TelemetryBar::metricChosen, this,
            [&workspace](const std::string& name) { workspace.choose(metricChoice, name); });
    connect(bar_, &TelemetryBar::lanesChosen, this, [&workspace](const std::vector<std::string>& names) {
        workspace.choose(lanesChoice, join(names, "\n"));
    });
    connect(&workspace, &Workspace::focusChanged, this, &TelemetryPage::followFocus);
    connect(&work_, &Background::failed, &workspace, &Workspace::failed);
}

telemetry::SheetRequest TelemetryPage::sheetRequest() const {
    const auto linesOf = [&](const char* choice) {
        const auto text = workspace().choice(choice);
        const auto lines = split(text, '\n');
        return std::vector<std::string>(lines.begin(), lines.end());
    };
    const auto* title = std::ranges::find(sheetTitles, workspace().choice(sheetChoice));
    auto cell = linesOf(cellChoice);
    cell.resize(2);
    telemetry::SheetRequest wanted{static_cast<telemetry::SheetRequest::View>(
                                       title == sheetTitles.end() ? 0 : title - sheetTitles.begin()),
                                   workspace().choice(memberChoice),
                                   workspace().choice(metricChoice),
                                   linesOf(lanesChoice),
                                   {cell[0], cell[1]}};
    wanted.focus = wanted.view == telemetry::SheetRequest::View::peers ? workspace().focus() : Ref();
    return wanted;
}

void TelemetryPage::refresh() {
    const auto& request = workspace().request();
    const auto& records = request.snapshot->records();
    const bool empty = records.telemetry.empty() && records.jobs.empty() && records.logs.empty();
    setCurrentIndex(empty ? 0 : 1);
    const auto wanted = sheetRequest();
    const auto before =
        std::exchange(asked_, std::tuple(request.snapshot, request.scope, request.settings, wanted));
    if (empty || before == asked_) {
        return;
    }
    if (!frame_ || &frame_->snapshot() != request.snapshot.get()) {
        absence_->setText(tr("Reading the samples…"));
        sheets_->setCurrentWidget(absence_);
    }
    const QSignalBlocker quiet(tabs_);
    tabs_->setCurrentIndex(static_cast<int>(wanted.view));
    // During a drag the running job ends, so that something is drawn.
    if (!workspace().inGesture()) {
        work_.cancel();
    }
    work_.replace([this, request, wanted](Progress& progress) {
        return [this, sheet = telemetry::sheetFor(request.watchedBy(progress), wanted)] {
            // A sheet's node ids are valid only in the snapshot that it was made from.
            if (&sheet.frame->snapshot() == &workspace().snapshot()) {
                showSheet(sheet);
            }
        };
    });
}

void TelemetryPage::showSheet(const telemetry::Sheet& sheet) {
    frame_ = sheet.frame;
    bar_->showSheet(sheet);
    QStringList remarks;
    std::ranges::for_each(frame_->remarks, [&](const Remark& remark) { remarks << qs(remark.text.text()); });
    remarks_->setText(remarks.join(' '));
    remarks_->setToolTip(plainTooltip(remarks.join('\n').toStdString()));
    remarks_->setVisible(!remarks.empty());
    if (sheet.figures.empty()) {
        absence_->setText(tr("Nothing to show: %1.").arg(qs(inWindowWords(frame_->absence))));
        sheets_->setCurrentWidget(absence_);
        return;
    }
    sheets_->setCurrentIndex(static_cast<int>(sheet.shown.view));
    qobject_cast<SheetView*>(sheets_->currentWidget())->showSheet(sheet);
}

void TelemetryPage::followFocus() {
    if (!frame_ || &frame_->snapshot() != &workspace().snapshot()) {
        return;
    }
    if (const auto* member = frame_->memberHolding(workspace().focus())) {
        workspace().choose(memberChoice, member->name);
    }
    invalidate();
}

} // namespace faultline::views
