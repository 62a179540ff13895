#include "views/pages/sql/sql_page.h"

#include "core/base/text.h"
#include "core/report/writers/html.h"
#include "core/workbench/sql.h"
#include "views/pages/page.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <fmt/format.h>

namespace faultline::views {
namespace {

constexpr const char* queryChoice = "sql.query";
constexpr std::size_t mostRowsShown = 100'000;

QComboBox* exampleBox() {
    auto* box = named<QComboBox>("examples");
    box->addItem(SqlPage::tr("The tables and their columns"), qs(schemaQuery));
    box->addItem(SqlPage::tr("Errors by node"),
                 "SELECT node, count(*) AS lines FROM events\nWHERE severity IN ('error', 'critical')\nGROUP "
                 "BY node ORDER BY lines DESC");
    box->addItem(SqlPage::tr("Hardware faults by rack"),
                 "SELECT rack, title, count(*) AS lines, count(DISTINCT node) AS nodes\nFROM events JOIN "
                 "signatures USING (signature) LEFT JOIN nodes USING (node)\n"
                 "WHERE cause = 'hardware' GROUP BY rack, title ORDER BY nodes DESC");
    box->addItem(SqlPage::tr("Lines that match"),
                 "SELECT time, node, text FROM events\nWHERE text REGEXP 'Xid.*: (48|79),' ORDER BY time");
    return box;
}

} // namespace

SqlPage::SqlPage(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), editor_(named<QPlainTextEdit>("sql")),
      cancel_(named<QPushButton>("cancelSql")),
      status_(wrappedLabel(tr("A query sees the whole case, whatever is selected, and cannot change it."))),
      result_(named<TableView>("sqlResult")) {
    editor_->setFont(monospaceFont());
    editor_->setFrameShape(QFrame::NoFrame);
    editor_->setTabChangesFocus(true);
    editor_->setAccessibleName(tr("Query"));
    editor_->setPlainText(qs(schemaQuery));
    status_->setObjectName("sqlStatus");
    status_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* start = makeButton("runSql", tr("Run  (Ctrl+Enter)"), this, &SqlPage::run);
    start->setProperty("primary", true);
    cancel_->setText(tr("Cancel"));
    cancel_->setEnabled(false);
    auto* examples = exampleBox();
    result_->setTable({"Result"});
    result_->setProperty(Page::mainCardProperty, true);

    auto* controls = nestedRow({start, cancel_, {status_, 1}, labelled("Examples", examples)});
    auto* panes = splitDown({{inCard(editor_), 1}, {result_, 4}});
    layOutColumn(this, {controls, {panes, 1}}, pageGaps);

    addAction(QString(), QKeySequence(Qt::CTRL | Qt::Key_Return), this, &SqlPage::run)
        ->setShortcutContext(Qt::WidgetWithChildrenShortcut);
    connect(cancel_, &QPushButton::clicked, this, [this] {
        work_.cancel();
        status_->setText(tr("Cancelled."));
    });
    connect(examples, &QComboBox::activated, this, [this, examples] {
        editor_->setPlainText(examples->currentData().toString());
        run();
    });
    connect(&work_, &Background::activityChanged, this, [this] { cancel_->setEnabled(!work_.isIdle()); });
    connect(&work_, &Background::failed, this, [this](const QString& message) {
        result_->setTable({"Result"});
        status_->setText(qs(report::symbolOf(Tone::bad)) + " " + message);
    });
    connect(&workspace.file(), &OpenCase::opened, this, [this] {
        work_.cancel();
        result_->setTable({"Result"});
        // A case may be a stranger's: its last query is shown, never run.
        const auto last = workspace_->choice(queryChoice);
        editor_->setPlainText(qs(last.empty() ? schemaQuery : last));
    });
}

void SqlPage::run() {
    const auto sql = editor_->toPlainText().toStdString();
    workspace_->choose(queryChoice, sql);
    status_->setText(tr("Running…"));
    work_.cancel();
    work_.replace([this, sql, workbench = workspace_->file().workbench(),
                   settings = workspace_->settings()](Progress& progress) {
        const auto start = now();
        auto found = runSql(workbench->ask({}, settings).watchedBy(progress), sql, mostRowsShown);
        const auto summary =
            fmt::format("{}{} in {}.{}", found.cut ? "The first " : "", counted(found.table.rows, "row"),
                        displayDuration(now() - start), found.cut ? " `faultline sql` gives them all." : "");
        return [this, table = std::move(found.table), summary] {
            result_->setTable(table);
            status_->setText(qs(summary));
        };
    });
}

} // namespace faultline::views
