#include "app/window/source_dialog.h"

#include "app/window/columns_dialog.h"
#include "app/window/reading_dialog.h"
#include "core/base/number.h"
#include "core/features/inputs/sources.h"
#include "core/present/window_words.h"
#include "views/pages/logs/clock_dialog.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/section_view.h"
#include "views/widgets/table_view.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <fmt/format.h>

namespace faultline::window {
namespace {

Section summaryOf(const Source& source) {
    Facts facts{"",
                {{"Status", std::string(termOf(source.status).label)}, {"Size", formatBytes(source.bytes)}}};
    if (source.usable()) {
        facts.items.push_back({"Read as", briefly(source)});
    }
    if (source.date) {
        facts.items.push_back({"Dated by its path", displayTime(*source.date)});
    }
    Section section{source.path, {std::move(facts)}};
    for (auto& note : notesOn(source)) {
        section.blocks.emplace_back(
            Remark{source.status == SourceStatus::failed ? Tone::bad : Tone::notice, std::move(note)});
    }
    return section;
}

/// A pane that wraps the table's current line, of which the table may show only the start.
QWidget* wholeLineOf(views::TableView& lines) {
    auto* pane = views::named<QPlainTextEdit>("wholeLine");
    pane->setAccessibleName(QObject::tr("The selected line, whole"));
    pane->setPlaceholderText(QObject::tr("Select a line to read it whole."));
    pane->setReadOnly(true);
    pane->setTabChangesFocus(true);
    pane->setFont(views::monospaceFont());
    pane->setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    pane->setMinimumHeight(40);
    QObject::connect(
        lines.grid().selectionModel(), &QItemSelectionModel::currentRowChanged, pane,
        [pane, &lines](const QModelIndex& current) {
            const auto& model = lines.model();
            pane->setPlainText(
                current.isValid()
                    ? qs(model.shown().columns.back().cell(model.sourceRow(current.row())).text())
                    : QString());
        });
    return pane;
}

} // namespace

SourceDialog::SourceDialog(views::Workspace& workspace, Evidence place, QWidget* parent) : QDialog(parent) {
    const auto source = workspace.snapshot().source(place.source);
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(qs(source.name()));
    auto* summary = new views::SectionView;
    summary->setSections({summaryOf(withWindowWords(source))});
    auto* text = views::named<views::TableView>("sourceText");
    text->grid().setFont(views::monospaceFont());
    text->grid().verticalHeader()->setDefaultSectionSize(17);
    // A table keeps something for each row, so of a long file it gets a part. The Logs page has all.
    constexpr LineNumber reach = 50'000;
    const auto first = place.line - std::min(place.line, reach);
    auto lines = sourceText(workspace.request().snapshot, place.source);
    if (lines.rows > 2 * reach) {
        lines = lines.slice(first, 2 * reach);
        lines.title += fmt::format(", lines {} to {} of {}", first + 1, first + lines.rows, source.lines);
    }
    const auto row = place.line - (lines.rows < source.lines ? first : 0);
    text->setTable(std::move(lines));
    text->grid().setColumnWidth(0, 70);

    auto* buttons = views::dialogButtons(this, QDialogButtonBox::Close);
    const auto addButton = [&](const QString& label, const auto& action) {
        auto* button = buttons->addButton(label, QDialogButtonBox::ResetRole);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, action);
    };
    if (source.needsColumns || (source.kept && (source.format == "table" || source.format == "topology" ||
                                                source.format == "gemm"))) {
        addButton(tr("Assign columns…"), [this, &workspace, source, parent] {
            close();
            ColumnsDialog::offer(workspace, source, parent);
        });
    }
    if (std::ranges::count(workspace.snapshot().records().logs, source.id, &LogFile::source) > 0) {
        addButton(tr("Clock and node…"), [this, &workspace, id = source.id, parent] {
            close();
            (new views::ClockDialog(workspace, id, parent))->open();
        });
    }
    addButton(tr("Reading options…"), [this, &workspace, source, parent] {
        close();
        (new ReadingDialog(workspace, source, parent))->open();
    });
    addButton(tr("Remove from the case"), [this, &workspace, source] {
        if (QMessageBox::question(
                this, tr("Remove source"),
                tr("Remove this file and its records from the case? This cannot be undone.")) ==
            QMessageBox::Yes) {
            workspace.file().remove(source);
            close();
        }
    });
    // The source's id is valid only in this case.
    connect(&workspace.file(), &views::OpenCase::opened, this, &QDialog::close);

    auto* whole = wholeLineOf(*text);
    const int summaryShare = 44 + (30 * std::min(static_cast<int>(source.warnings.size()), 4));
    summary->setMinimumHeight(40);
    views::layOutColumn(
        this, {{views::splitDown({{summary, summaryShare}, {text, 400}, {whole, 90}}), 1}, buttons});
    resize(QSize(1000, 620).boundedTo(parent->window()->size() - QSize(40, 40)));
    if (place.line > 0) {
        QTimer::singleShot(0, text, [text, row] { text->showRow(row - 1); });
    }
}

} // namespace faultline::window
