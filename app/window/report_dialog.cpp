#include "app/window/report_dialog.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "views/plots/qt_text.h"
#include "views/widgets/elided_label.h"
#include "views/widgets/layout.h"
#include "views/widgets/paper/paper.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::window {

using views::named;
using views::plainLabel;

/// The pages one under another, as wide as there is room for, each drawn when it comes into view.
class ReportDialog::Preview : public QWidget {
public:
    void setReport(const std::optional<report::Report>& report) {
        paper_ = report ? std::optional<views::Paper>(*report) : std::nullopt;
        layOut();
    }

    int pageCount() const { return paper_ ? paper_->pageCount() : 0; }

protected:
    void resizeEvent(QResizeEvent* event) override {
        if (event->size().width() != event->oldSize().width()) {
            layOut();
        }
    }

    void paintEvent(QPaintEvent* event) override {
        QPainter painter(this);
        for (int page = 0; page < pageCount(); ++page) {
            const QRect place({(width() - sheet().width()) / 2, gap + (page * (sheet().height() + gap))},
                              sheet());
            if (place.intersects(event->rect())) {
                if (!drawn_.contains(page)) {
                    drawn_.insert(page, new QImage(paper_->image(page, scale() * devicePixelRatioF())));
                }
                painter.drawImage(place, *drawn_[page]);
            }
        }
    }

private:
    static constexpr int gap = 12;
    double scale() const {
        return std::clamp((width() - (2 * gap)) / views::Flow::pageSize.width(), 0.3, 1.2);
    }
    QSize sheet() const { return (views::Flow::pageSize * scale()).toSize(); }

    void layOut() {
        drawn_.clear();
        setMinimumHeight((pageCount() * (sheet().height() + gap)) + gap);
        update();
    }

    std::optional<views::Paper> paper_;
    QCache<int, QImage> drawn_{6};
};

ReportDialog::ReportDialog(views::Workspace& workspace, QWidget* parent)
    : QDialog(parent), workspace_(&workspace), form_(named<QComboBox>("reportForm")),
      node_(named<QLineEdit>("reportNode")), title_(named<QLineEdit>("reportTitle")),
      onlySelection_(named<QCheckBox>("onlySelection")), selection_(new views::ElidedLabel),
      pseudonyms_(named<QCheckBox>("pseudonyms")), pages_(views::wrappedLabel({}, "soft")),
      save_(named<QPushButton>("saveReport")), preview_(new Preview) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export report"));
    // In the order of report::Form.
    form_->addItems(
        {tr("Full: summary and evidence"), tr("Short: the summary alone"), tr("For a vendor: one node")});
    form_->setAccessibleName(tr("Form"));
    title_->setAccessibleName(tr("Title"));
    fillNodeField();
    sections_ = makeSectionList();

    std::vector selected = {workspace.state().scope.describe(), workspace.state().lines.describe()};
    std::erase(selected, "");
    onlySelection_->setText(tr("Only the selection"));
    selection_->setText(qs(shortened(join(selected, ", "), 600)));
    selection_->setToolTip("<p>" + selection_->text().toHtmlEscaped() + "</p>");
    pseudonyms_->setText(tr("Pseudonyms for names and paths"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    save_->setText(tr("Save…"));
    save_->setProperty("primary", true);
    buttons->addButton(save_, QDialogButtonBox::AcceptRole);
    auto* side = views::inColumn({plainLabel(tr("Form"), "heading"),
                                  form_,
                                  node_,
                                  plainLabel(tr("Title"), "heading"),
                                  title_,
                                  onlySelection_,
                                  selection_,
                                  pseudonyms_,
                                  {sections_, 1000},
                                  views::spareRoom,
                                  pages_,
                                  buttons},
                                 {views::noMargins});
    side->setFixedWidth(std::max(270, side->minimumSizeHint().width()));

    auto* scroll = named<QScrollArea>("reportPreview");
    scroll->setWidget(preview_);
    scroll->setWidgetResizable(true);
    // A bar that came and went would change the pages' width, and so their height.
    scroll->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    scroll->setBackgroundRole(QPalette::Mid);
    scroll->setMinimumWidth(320);
    views::layOutRow(this, {side, {scroll, 1}});
    // The margins leave room for the title bar.
    const auto room =
        screen()->availableSize().boundedTo(parent != nullptr ? parent->window()->size() : QSize(1280, 800));
    resize(QSize(1080, 760).boundedTo(room.shrunkBy({20, 40, 20, 10})));

    connect(form_, &QComboBox::currentIndexChanged, this, &ReportDialog::preview);
    connect(node_, &QLineEdit::textChanged, this, &ReportDialog::preview);
    connect(title_, &QLineEdit::editingFinished, this, &ReportDialog::preview);
    connect(onlySelection_, &QCheckBox::toggled, this, &ReportDialog::preview);
    connect(pseudonyms_, &QCheckBox::toggled, this, &ReportDialog::preview);
    connect(buttons, &QDialogButtonBox::accepted, this, &ReportDialog::save);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&work_, &views::Background::failed, pages_, &QLabel::setText);
    preview();
}

QWidget* ReportDialog::makeSectionList() {
    auto* list = new QWidget;
    auto* column = new QVBoxLayout(list);
    column->setContentsMargins({});
    for (const auto& [key, title] : report::parts()) {
        auto* box = parts_.emplace_back(new QCheckBox(qs(title)));
        box->setObjectName(qs(key));
        box->setChecked(true);
        column->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &ReportDialog::preview);
    }
    column->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setWidget(list);
    scroll->setWidgetResizable(true);
    scroll->setFrameShape(QFrame::NoFrame);
    scroll->setFocusPolicy(Qt::NoFocus);
    return views::inColumn({plainLabel(tr("Sections"), "heading"), {scroll, 1}}, {views::noMargins});
}

void ReportDialog::fillNodeField() {
    const auto& state = workspace_->state();
    QStringList names;
    for (const auto& name : workspace_->snapshot().records().hosts) {
        names << qs(name);
    }
    auto* completer = new QCompleter(names, node_);
    completer->setCaseSensitivity(Qt::CaseInsensitive);
    completer->setFilterMode(Qt::MatchContains);
    node_->setCompleter(completer);
    node_->setPlaceholderText(tr("The node's name"));
    node_->setAccessibleName(tr("Node"));
    if (state.focus.kind == Ref::Kind::node) {
        node_->setText(qs(state.focus.name));
    } else if (state.scope.nodes.size() == 1) {
        node_->setText(qs(state.scope.nodes[0]));
    }
}

report::Form ReportDialog::form() const {
    return idAt<report::Form>(static_cast<std::size_t>(form_->currentIndex()));
}

bool ReportDialog::onlySelection() const {
    return onlySelection_->isEnabled() && onlySelection_->isChecked();
}

report::Options ReportDialog::options() const {
    report::Options options{.title = title_->text().trimmed().toStdString(),
                            .pseudonyms = pseudonyms_->isChecked(),
                            .brief = true,
                            .form = form(),
                            .node = node_->text().trimmed().toStdString()};
    if (options.title.empty()) {
        options.title = report::defaultTitle(options, workspace_->file().title());
    }
    if (options.form == report::Form::full) {
        options.parts = mapped(filtered(parts_, &QCheckBox::isChecked),
                               [](const QCheckBox* box) { return box->objectName().toStdString(); });
    }
    return options;
}

QString ReportDialog::obstacle() const {
    const auto wanted = options();
    if (wanted.form == report::Form::vendor && !workspace_->snapshot().findNode(wanted.node)) {
        return wanted.node.empty() ? tr("Name the node.") : tr("The case has no such node.");
    }
    return wanted.form == report::Form::full && wanted.parts.empty() ? tr("Choose a section.") : QString();
}

void ReportDialog::preview() {
    const auto wanted = options();
    const bool hasSelection = !selection_->text().isEmpty() && wanted.form != report::Form::vendor;
    node_->setVisible(wanted.form == report::Form::vendor);
    sections_->setVisible(wanted.form == report::Form::full);
    onlySelection_->setEnabled(hasSelection);
    selection_->setVisible(hasSelection);
    title_->setPlaceholderText(qs(report::defaultTitle(wanted, workspace_->file().title())));
    const auto lacking = obstacle();
    save_->setEnabled(lacking.isEmpty());
    pages_->setText(lacking.isEmpty() ? tr("Laying out the pages…") : lacking);
    work_.cancel();
    if (!lacking.isEmpty()) {
        preview_->setReport(std::nullopt);
        return;
    }
    auto request = workspace_->request();
    request.scope = onlySelection() ? workspace_->state().scope : Scope();
    request.lines = onlySelection() ? workspace_->state().lines : LineFilter();
    work_.replace([this, request, wanted, isFirst = preview_->pageCount() == 0](Progress& progress) {
        // The evidence may take many seconds, and the summary is there to be read meanwhile.
        if (isFirst && wanted.form == report::Form::full && wanted.parts.size() == parts_.size()) {
            auto opening = wanted;
            opening.form = report::Form::summary;
            opening.parts.clear();
            work_.post([this, composed = report::compose(request.watchedBy(progress), opening)] {
                preview_->setReport(composed);
            });
        }
        return [this, composed = report::compose(request.watchedBy(progress), wanted)] {
            // The work may have ended just before it was cancelled.
            if (!save_->isEnabled()) {
                return;
            }
            preview_->setReport(composed);
            pages_->setText(
                tr("%1 as a PDF").arg(qs(counted(static_cast<std::size_t>(preview_->pageCount()), "page"))));
        };
    });
}

void ReportDialog::save() {
    QStringList formats = {tr("Pages to print or mail (*.pdf)"), tr("Web page (*.html)"),
                           tr("Markdown for a ticket (*.md)"), tr("Workbook (*.xlsx)"), tr("Data (*.json)")};
    if (form() != report::Form::summary) {
        formats << tr("Test results (*.csv)");
    }
    if (const auto name = views::askWhereToSave(this, tr("Export report"), "report", formats);
        !name.isEmpty()) {
        workspace_->exportReport(pathOf(name), options(), onlySelection());
        accept();
    }
}

} // namespace faultline::window
