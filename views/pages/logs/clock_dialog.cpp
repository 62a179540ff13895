#include "views/pages/logs/clock_dialog.h"

#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/inputs/sources.h"
#include "core/logstore/clocks.h"
#include "core/present/window_words.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

ClockDialog::ClockDialog(Workspace& workspace, std::optional<SourceId> first, QWidget* parent)
    : QDialog(parent), workspace_(&workspace), file_(named<QComboBox>("logFile")),
      reach_(named<QComboBox>("reach")), zone_(named<QComboBox>("zone")), year_(named<QLineEdit>("year")),
      host_(named<QLineEdit>("host")), shift_(named<QLineEdit>("shift")), boot_(named<QLineEdit>("boot")),
      notes_(wrappedLabel({}, "soft")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Clock and node of a log"));
    const auto& snapshot = workspace.snapshot();
    logs_ = mapped(snapshot.records().logs, [&](const LogFile& log) { return snapshot.source(log.source); });
    std::ranges::sort(logs_, naturalLess, &Source::path);
    for (const auto& source : logs_) {
        file_->addItem(qs(source.path));
        if (source.id == first) {
            file_->setCurrentIndex(file_->count() - 1);
        }
    }
    file_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    reach_->addItems({tr("this file"), tr("every log in its folder and below")});
    zone_->setEditable(true);
    for (const auto& name : QTimeZone::availableTimeZoneIds()) {
        zone_->addItem(QString::fromLatin1(name));
    }
    zone_->lineEdit()->setPlaceholderText("UTC");
    year_->setValidator(new QIntValidator(1970, 9999, this));
    year_->setPlaceholderText(tr("inferred"));
    shift_->setPlaceholderText(tr("such as -90s or 2h"));
    boot_->setPlaceholderText(tr("such as 2026-03-01 14:30:00, in UTC"));

    auto* buttons = dialogButtons(this, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(this);
    form->addRow(tr("Log"), file_);
    form->addRow(QString(), notes_);
    form->addRow(tr("Zone, where lines name none"), zone_);
    form->addRow(tr("Year of the earliest line"), year_);
    form->addRow(tr("Node, where lines name none"), host_);
    form->addRow(tr("Shift every time by"), shift_);
    form->addRow(tr("Boot time, for uptimes"), boot_);
    form->addRow(tr("Apply to"), reach_);
    form->addRow(buttons);
    connect(file_, &QComboBox::currentIndexChanged, this, &ClockDialog::showSource);
    // The ids of the listed logs are valid only in this snapshot.
    connect(&workspace, &Workspace::snapshotChanged, this, &QDialog::close);
    showSource();
    resize(620, 0);
}

void ClockDialog::showSource() {
    const auto& source = logs_.at(static_cast<std::size_t>(file_->currentIndex()));
    const auto& settings = workspace_->settings();
    zone_->setCurrentText(qs(source.options.zone));
    year_->setText(source.options.year ? QString::number(*source.options.year) : "");
    host_->setText(qs(source.options.host));
    host_->setPlaceholderText(qs(source.host));
    shift_->setText(qs(settingFor(source, settings.each(setting::clockShift))));
    boot_->setText(qs(settingFor(source, settings.each(setting::bootTime))));
    notes_->setText(source.warnings.empty()
                        ? tr("Nothing was assumed about it.")
                        : qs(shortened(join(notesOn(withWindowWords(source)), "\n"), 600)));
}

std::pair<std::vector<Source>, std::string> ClockDialog::chosen() const {
    const auto& source = logs_.at(static_cast<std::size_t>(file_->currentIndex()));
    const auto folder = source.path.substr(0, source.path.size() - source.name().size());
    if (reach_->currentIndex() == 0 || folder.empty()) {
        return {{source}, source.path};
    }
    return {filtered(logs_, [&](const Source& other) { return other.path.starts_with(folder); }), folder};
}

void ClockDialog::apply() {
    auto [sources, name] = chosen();
    const auto& shown = logs_.at(static_cast<std::size_t>(file_->currentIndex())).options;
    ReadOptions typed{.host = host_->text().trimmed().toStdString(),
                      .zone = zone_->currentText().trimmed().toStdString()};
    if (!year_->text().isEmpty() && !year_->hasAcceptableInput()) {
        fail("The year must be one such as 2026.");
    }
    typed.year = year_->text().isEmpty() ? std::nullopt : std::optional(year_->text().toInt());
    typed.timeContext();
    auto settings = workspace_->settings();
    settings.set(setting::clockShift, shift_->text().trimmed().toStdString(), name);
    settings.set(setting::bootTime, boot_->text().trimmed().toStdString(), name);

    workspace_->edit(tr("change of a log's clock"), [&](ViewState& state) { state.settings = settings; });
    // A node is passed on to other files only if it was typed here, since each may have its own.
    const auto change = [typed, newHost = typed.host != shown.host](ReadOptions& options) {
        options.zone = typed.zone;
        options.year = typed.year;
        options.host = newHost ? typed.host : options.host;
    };
    if (std::ranges::any_of(sources, [&](const Source& source) {
            auto options = source.options;
            change(options);
            return options != source.options;
        })) {
        workspace_->file().readAgain(std::move(sources), change);
    }
}

void ClockDialog::accept() {
    runOrShowError(this, [&] {
        apply();
        QDialog::accept();
    });
}

} // namespace faultline::views
