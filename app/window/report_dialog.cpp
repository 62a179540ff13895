#include "app/window/report_dialog.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/report/pseudonyms/anonymizer.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/paper/paper.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

using views::named;
using views::plainLabel;

/// The pages one under another, each drawn when it comes into view.
class ReportDialog::Preview : public QWidget {
public:
    void setReport(const report::Report& report) {
        paper_.emplace(report);
        drawn_.clear();
        setFixedSize(sheet().width() + (2 * gap), (pageCount() * (sheet().height() + gap)) + gap);
        update();
    }

    int pageCount() const { return paper_ ? paper_->pageCount() : 0; }

protected:
    void paintEvent(QPaintEvent* event) override {
        QPainter painter(this);
        for (int page = 0; page < pageCount(); ++page) {
            const QRect place({gap, gap + (page * (sheet().height() + gap))}, sheet());
            if (place.intersects(event->rect())) {
                if (!drawn_.contains(page)) {
                    drawn_.insert(page, new QImage(paper_->image(page, scale * devicePixelRatioF())));
                }
                painter.drawImage(place, *drawn_[page]);
            }
        }
    }

private:
    static constexpr int gap = 12;
    static constexpr double scale = 0.9;
    static QSize sheet() { return (views::Flow::pageSize * scale).toSize(); }

    std::optional<views::Paper> paper_;
    QCache<int, QImage> drawn_{6};
};

ReportDialog::ReportDialog(views::Workspace& workspace, QWidget* parent)
    : QDialog(parent), workspace_(&workspace), title_(named<QLineEdit>("reportTitle")),
      pseudonyms_(named<QCheckBox>("pseudonyms")), pages_(plainLabel({}, "soft")),
      save_(named<QPushButton>("saveReport")), preview_(new Preview) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export report"));
    auto* side = new QVBoxLayout;
    title_->setText(qs(workspace.file().title()));
    title_->setAccessibleName(tr("Title"));
    side->addWidget(plainLabel(tr("Title"), "heading"));
    side->addWidget(title_);
    side->addSpacing(6);
    side->addWidget(plainLabel(tr("Sections"), "heading"));
    for (const auto& [key, title] : report::parts()) {
        auto* box = parts_.emplace_back(new QCheckBox(qs(title)));
        box->setObjectName(qs(key));
        box->setChecked(true);
        side->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &ReportDialog::preview);
    }
    pseudonyms_->setText(tr("Pseudonyms for names and paths"));
    side->addSpacing(6);
    side->addWidget(pseudonyms_);
    if (const auto selection = workspace.state().scope.describe(); !selection.empty()) {
        auto* only = views::wrappedLabel(
            tr("It covers only the selection: %1").arg(qs(shortened(selection, 120))), "heading");
        side->addWidget(only);
    }
    side->addStretch();
    side->addWidget(pages_);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    save_->setText(tr("Save…"));
    save_->setProperty("primary", true);
    buttons->addButton(save_, QDialogButtonBox::AcceptRole);
    side->addWidget(buttons);

    auto* scroll = new QScrollArea;
    scroll->setWidget(preview_);
    scroll->setAlignment(Qt::AlignHCenter);
    scroll->setBackgroundRole(QPalette::Mid);
    scroll->setMinimumWidth(760);
    views::layOutRow(this, {side, {scroll, 1}});
    resize(1040, 680);

    connect(title_, &QLineEdit::editingFinished, this, &ReportDialog::preview);
    connect(pseudonyms_, &QCheckBox::toggled, this, &ReportDialog::preview);
    connect(buttons, &QDialogButtonBox::accepted, this, &ReportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&work_, &views::Background::failed, pages_, &QLabel::setText);
    preview();
}

report::Options ReportDialog::options() const {
    report::Options options{
        .title = title_->text().toStdString(), .pseudonyms = pseudonyms_->isChecked(), .brief = true};
    if (options.pseudonyms && options.title == workspace_->file().title()) {
        options.title = report::pseudonymousTitle;
    }
    options.parts = mapped(filtered(parts_, &QCheckBox::isChecked),
                           [](const QCheckBox* box) { return box->objectName().toStdString(); });
    return options;
}

void ReportDialog::preview() {
    const auto wanted = options();
    save_->setEnabled(!wanted.parts.empty());
    pages_->setText(wanted.parts.empty() ? tr("Choose a section.") : tr("Laying out the pages…"));
    if (wanted.parts.empty()) {
        return;
    }
    auto request = workspace_->request();
    request.lines = workspace_->state().lines;
    work_.cancel();
    work_.replace([this, request, wanted](Progress& progress) {
        return [this, composed = report::compose(request.watchedBy(progress), wanted)] {
            preview_->setReport(composed);
            pages_->setText(
                tr("%1 as a PDF").arg(qs(counted(static_cast<std::size_t>(preview_->pageCount()), "page"))));
        };
    });
}

void ReportDialog::save() {
    const auto name = views::askWhereToSave(this, tr("Export report"), "report",
                                            {tr("Pages to print or mail (*.pdf)"), tr("Web page (*.html)"),
                                             tr("Markdown for a ticket (*.md)"), tr("Workbook (*.xlsx)"),
                                             tr("Data (*.json)"), tr("Test results (*.csv)")});
    if (!name.isEmpty()) {
        workspace_->exportReport(pathOf(name), options());
        accept();
    }
}

} // namespace faultline::window
