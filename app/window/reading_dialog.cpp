#include "app/window/reading_dialog.h"

#include "app/window/reading_boxes.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/workbench/sources.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"

#include <QtWidgets>

namespace faultline::window {

ReadingDialog::ReadingDialog(views::Workspace& workspace, const Source& source, QWidget* parent)
    : QDialog(parent), workspace_(&workspace), source_(source),
      alike_(filtered(workspace.snapshot().sources(),
                      [&](const Source& other) {
                          return other.id != source.id && other.usable() && other.format == source.format;
                      })),
      format_(views::named<QComboBox>("readAs")), host_(views::named<QLineEdit>("readHost")),
      zone_(views::named<QComboBox>("readZone")), year_(views::named<QLineEdit>("readYear")),
      dates_(dateOrderBox(source.options.dateOrder)), decimal_(decimalBox(source.options.decimal)),
      origin_(views::named<QLineEdit>("readOrigin")), offsetUnit_(views::named<QComboBox>("readOffsetUnit")),
      applyToAlike_(views::named<QCheckBox>("readAlike")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Reading options of %1").arg(qs(source.name())));
    const auto& options = source.options;

    format_->addItem(tr("detect"), QString());
    const auto formats = formatTable();
    for (std::size_t row = 0; row < formats.rows; ++row) {
        const auto name = qs(formats.columns[0].cell(row).text());
        format_->addItem(name + ": " + qs(formats.columns[1].cell(row).text()), name);
    }
    format_->setCurrentIndex(std::max(format_->findData(qs(options.format)), 0));
    format_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    host_->setText(qs(options.host));
    host_->setPlaceholderText(qs(source.host));
    zone_->setEditable(true);
    for (const auto& name : QTimeZone::availableTimeZoneIds()) {
        zone_->addItem(QString::fromLatin1(name));
    }
    zone_->setCurrentText(qs(options.zone));
    zone_->lineEdit()->setPlaceholderText("UTC");
    year_->setValidator(new QIntValidator(1970, 9999, this));
    year_->setText(options.year ? QString::number(*options.year) : "");
    year_->setPlaceholderText(tr("inferred"));
    origin_->setText(qs(options.origin));
    origin_->setPlaceholderText(tr("such as 2026-03-01"));
    offsetUnit_->addItem(tr("detect"), QString());
    for (const auto* unit : {"ms", "s", "min", "h", "d"}) {
        offsetUnit_->addItem(unit, QString(unit));
    }
    offsetUnit_->setCurrentIndex(std::max(offsetUnit_->findData(qs(options.offsetUnit)), 0));
    applyToAlike_->setText(
        tr("Also for %1 of this format, all but the node").arg(qs(counted(alike_.size(), "more file"))));

    auto* form = new QFormLayout(this);
    form->addRow(tr("Read as"), format_);
    form->addRow(tr("Node, where the file names none"), host_);
    form->addRow(tr("Zone, where times name none"), zone_);
    form->addRow(tr("Year, where times name none"), year_);
    form->addRow(tr("Dates"), dates_);
    form->addRow(tr("Numbers"), decimal_);
    form->addRow(tr("Offsets count from"), origin_);
    form->addRow(tr("Unit of the offsets"), offsetUnit_);
    form->addRow(applyToAlike_);
    form->addRow(views::dialogButtons(this, QDialogButtonBox::Ok | QDialogButtonBox::Cancel));
    applyToAlike_->setHidden(alike_.empty());
    // The sources' ids are valid only in this case.
    connect(&workspace.file(), &views::OpenCase::opened, this, &QDialog::close);
    resize(600, 0);
}

ReadOptions ReadingDialog::typed() const {
    if (!year_->text().isEmpty() && !year_->hasAcceptableInput()) {
        fail("The year must be one such as 2026.");
    }
    auto options = source_.options;
    options.format = format_->currentData().toString().toStdString();
    options.host = host_->text().trimmed().toStdString();
    options.zone = zone_->currentText().trimmed().toStdString();
    options.year = year_->text().isEmpty() ? std::nullopt : std::optional(year_->text().toInt());
    options.dateOrder = static_cast<DateOrder>(dates_->currentIndex());
    options.decimal = static_cast<DecimalMark>(decimal_->currentIndex());
    options.origin = origin_->text().trimmed().toStdString();
    options.offsetUnit = offsetUnit_->currentData().toString().toStdString();
    if (const auto clock = options.timeContext();
        !options.origin.empty() && !parseTime(options.origin, clock)) {
        fail("'{}' is not a time: write it like 2026-03-01 or 2026-03-01T14:30:00Z", options.origin);
    }
    return options;
}

void ReadingDialog::accept() {
    views::runOrShowError(this, [&] {
        const auto given = typed();
        auto& file = workspace_->file();
        if (applyToAlike_->isChecked()) {
            // What was not changed here stays each file's own.
            file.readAgain(alike_, [given, before = source_.options](ReadOptions& options) {
                const auto pass = [&](auto... fields) {
                    ((options.*fields = given.*fields != before.*fields ? given.*fields : options.*fields),
                     ...);
                };
                pass(&ReadOptions::format, &ReadOptions::zone, &ReadOptions::year, &ReadOptions::dateOrder,
                     &ReadOptions::decimal, &ReadOptions::origin, &ReadOptions::offsetUnit);
            });
        }
        if (given != source_.options) {
            file.readAgain({source_}, [given](ReadOptions& options) { options = given; });
        }
        QDialog::accept();
    });
}

} // namespace faultline::window
