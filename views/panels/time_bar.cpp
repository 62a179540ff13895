#include "views/panels/time_bar.h"

#include "core/base/time_display.h"
#include "core/cluster/case_settings.h"
#include "views/plots/enlarger.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <set>

namespace faultline::views {

using plots::TimeAxis;

TimeBar::TimeBar(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), range_(named<QLineEdit>("timeRange")),
      zone_(named<QToolButton>("displayZone")),
      hint_(plainLabel(tr("Wheel zooms · drag pans · Shift+drag selects"), "soft")) {
    setProperty(plots::Enlarger::staysProperty, true);
    auto* axis = &workspace.time();
    back_ = iconButton("back", tr("Back to the earlier range (Alt+Left)"), axis, &TimeAxis::back);
    forward_ = iconButton("forward", tr("Forward (Alt+Right)"), axis, &TimeAxis::forward);
    out_ = iconButton("zoom-out", tr("Zoom out (Ctrl+-)"), axis, [axis] { axis->zoomBy(2); });
    auto* in = iconButton("zoom-in", tr("Zoom in (Ctrl++)"), axis, [axis] { axis->zoomBy(0.5); });
    whole_ = quietButton("wholeTime", tr("Show all"), axis, [axis] { axis->show(std::nullopt); });
    select_ = quietButton("selectShown", tr("Select this range"), this, [this, axis] {
        workspace_->select({secondsOf(axis->shown()->start), secondsOf(axis->shown()->end)});
    });
    select_->setToolTip(
        tr("Zooming only looks. This narrows the tables and the statistics to the range too."));
    range_->setAccessibleName(tr("The range of time on show"));
    range_->setToolTip(
        tr("Type a range, such as “2026-03-09 14:00 to 15:30”, “2026-03-09” or “last 6h” (Ctrl+G)"));
    range_->setFixedWidth(range_->fontMetrics().horizontalAdvance("2026-03-09 04:00:00.000 to 04:00:00.000") +
                          16);
    zone_->setProperty("quiet", true);
    zone_->setPopupMode(QToolButton::InstantPopup);
    zone_->setMenu(new QMenu(zone_));
    layOutRow(this, {back_, forward_, range_, zone_, out_, in, whole_, select_, spareRoom, hint_},
              {.margins = {8, 3, 12, 3}, .spacing = 2});

    connect(axis, &TimeAxis::moved, this, &TimeBar::followAxis);
    connect(&workspace, &Workspace::snapshotChanged, this, &TimeBar::followAxis);
    connect(range_, &QLineEdit::returnPressed, this, &TimeBar::takeRange);
    connect(zone_->menu(), &QMenu::aboutToShow, this, &TimeBar::fillZoneMenu);
    hide();
}

void TimeBar::fitHint() {
    hint_->setVisible(
        layout()->sizeHint().width() + (hint_->isHidden() ? hint_->sizeHint().width() + 2 : 0) <= width());
}

void TimeBar::resizeEvent(QResizeEvent* event) {
    fitHint();
    QWidget::resizeEvent(event);
}

void TimeBar::startTyping() {
    range_->setFocus();
    range_->selectAll();
}

void TimeBar::followAxis() {
    const auto& axis = workspace_->time();
    setVisible(axis.whole().has_value());
    if (const auto shown = axis.shown()) {
        range_->setText(qs(displayPeriod(*shown)));
        zone_->setEnabled(!isOffset(shown->start));
        zone_->setToolTip(
            isOffset(shown->start)
                ? tr("The times count from an unknown day. Open the table under Sources to give it.")
                : tr("The zone in which times are shown"));
        zone_->setText(isOffset(shown->start) ? tr("undated")
                                              : qs(displayZoneAt(shown->start).format("%Z ▾", shown->start)));
    }
    fitHint();
    back_->setEnabled(axis.canGoBack());
    forward_->setEnabled(axis.canGoForward());
    for (auto* button : {out_, whole_, select_}) {
        button->setEnabled(axis.zoom().has_value());
    }
}

void TimeBar::takeRange() {
    auto& axis = workspace_->time();
    if (!range_->isModified()) {
        return;
    }
    try {
        const auto text = range_->text().trimmed().toStdString();
        axis.show(text.empty() ? std::nullopt : std::optional(parsePeriod(text, axis.whole().value())));
        followAxis();
        QToolTip::hideText();
    } catch (const Error& error) {
        QToolTip::showText(range_->mapToGlobal(range_->rect().bottomLeft()), plainTooltip(error.what()),
                           range_);
    }
}

void TimeBar::fillZoneMenu() {
    auto* menu = zone_->menu();
    menu->clear();
    const auto chosen = workspace_->settings().text(setting::displayZone);
    std::set<std::string> listed;
    const auto add = [&](const std::string& zone, const QString& why) {
        if (const auto name = zone == "UTC" || zone == "Etc/UTC" ? "" : zone; listed.insert(name).second) {
            auto* action = menu->addAction((name.empty() ? "UTC" : qs(name)) + why, this,
                                           [this, name] { workspace_->set(setting::displayZone.key, name); });
            action->setCheckable(true);
            action->setChecked(name == chosen);
        }
    };
    add("", "");
    for (const auto& source : workspace_->snapshot().sources()) {
        add(source.options.zone, tr(", as in the files"));
    }
    add(QTimeZone::systemTimeZoneId().toStdString(), tr(", as on this computer"));
    add(chosen, "");
    menu->addAction(tr("Another zone…"), this, [this] {
        auto* dialog = new QInputDialog(this);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle(tr("Show times in"));
        dialog->setLabelText(tr("The site's zone, or an offset such as +02:00:"));
        const auto names = QTimeZone::availableTimeZoneIds();
        dialog->setComboBoxItems({names.begin(), names.end()});
        dialog->setComboBoxEditable(true);
        connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& name) {
            workspace_->set(setting::displayZone.key, name.trimmed().toStdString());
        });
        dialog->open();
    });
}

} // namespace faultline::views
