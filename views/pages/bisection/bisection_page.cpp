#include "views/pages/bisection/bisection_page.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/cluster/hostlist.h"
#include "core/features/bisect/commands.h"
#include "core/features/bisect/feature.h"
#include "core/features/bisect/settings.h"
#include "core/features/outliers/feature.h"
#include "core/workbench/bisections.h"
#include "views/pages/baseline_box.h"
#include "views/plots/qt_text.h"
#include "views/widgets/control_row.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"
#include "views/workspace/bindings.h"
#include "views/workspace/bisecting.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::views {

namespace {

/// Of the table of open tests. It is the first, since long names and commands push the others out of sight.
constexpr int copyColumn = 0;

class CopyLinkPainter : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, colours().wash(Tone::accent, 0.18));
        }
        painter->setPen(colours().of(Tone::accent));
        painter->drawText(option.rect, Qt::AlignCenter, index.data().toString());
    }
};

} // namespace

BisectionPage::BisectionPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), form_(new StartForm(workspace)),
      remarks_(named<SectionView>("bisectionRemarks")), tree_(named<plots::FigureView>("rounds")),
      tests_(named<TableView>("openTests")), nodes_(named<TableView>("bisectedNodes")),
      command_(named<QComboBox>("bisectCommand")), others_(named<QComboBox>("bisections")) {
    addWidget(form_);
    addWidget(buildContent());
    bind(remarks_, workspace);
    bind(tree_, workspace);
    bind(nodes_, workspace);
    connect(tree_, &plots::FigureView::picked, this, [&workspace](Ref run) {
        workspace.reveal(workspace.snapshot().run(idAt<RunId>(run.id)).evidence);
    });
    // A test that has ended selects none, so that no mark goes to another.
    connect(tree_, &plots::FigureView::itemsPicked, this, [this](const std::vector<Item>& items) {
        if (!items.empty()) {
            const auto open = bisect::openTestOfKey(*status_, items[0].key);
            tests_->selectWhere([&](std::size_t test) { return test == open; });
        }
    });
    connect(tests_->grid().selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &BisectionPage::showChosen);
    connect(&tests_->model(), &QAbstractItemModel::modelReset, this, &BisectionPage::showChosen,
            Qt::QueuedConnection);
    connect(tests_, &TableView::clicked, this, [this](std::size_t test, int column) {
        if (column == copyColumn) {
            copyCommand(test);
        }
    });
    connect(tests_, &TableView::opened, this, &BisectionPage::copyCommand);
    connect(form_, &StartForm::finished, this, [this] {
        startingAnother_ = false;
        refresh();
    });
    follow<bisect::bisectionsFor, outliers::gradesFor>();
}

QWidget* BisectionPage::buildContent() {
    command_->setEditable(true);
    command_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    command_->setMinimumContentsLength(6);
    command_->setInsertPolicy(QComboBox::NoInsert);
    command_->setToolTip(plainTooltip(setting::bisectCommand.help));
    for (const auto& name : bisect::builtInLaunchers()) {
        command_->addItem(qs(name));
    }
    const auto useCommand = [this] {
        if (const auto text = command_->currentText().trimmed().toStdString();
            text != workspace().settings().text(setting::bisectCommand)) {
            workspace().set(setting::bisectCommand.key, text);
        }
    };
    connect(command_, &QComboBox::activated, this, useCommand);
    connect(command_->lineEdit(), &QLineEdit::editingFinished, this, useCommand);
    undo_ = makeButton("undoStep", tr("Undo last result"), this,
                       [this] { change(tr("removal of a result"), &bisect::Bisection::undo); });
    auto* another = makeButton("newBisection", tr("New bisection…"), this, [this] {
        startingAnother_ = true;
        refresh();
    });
    auto* baseline = labelled(setting::sku.label, new BaselineBox(workspace()));
    auto* command = labelled("Command", command_);
    others_->setAccessibleName(tr("Bisection"));
    others_->setToolTip(tr("Go on with another of this case's bisections"));
    connect(others_, &QComboBox::activated, this, [this] {
        changeBisections(workspace(), tr("change of bisection"),
                         [hostlist = others_->currentData().toString().toStdString()](
                             Workbench& workbench, const Settings& settings) {
                             resumeBisection(workbench, settings, expandHostlist(hostlist));
                         });
    });
    auto* choices = new ControlRow({others_, command, baseline, undo_, another}, command);

    remarks_->setMinimumHeight(20);
    tests_->grid().setItemDelegateForColumn(copyColumn, new CopyLinkPainter(tests_));
    tests_->setHostsOfRow([this](std::size_t test) { return status_->open.at(test).hosts; });
    tests_->addFooter(buildActions());
    auto* panes =
        splitDown({{remarks_, 50}, {tree_, 290}, {splitAcross({{tests_, 450}, {nodes_, 420}}), 240}});
    return inColumn({choices, {panes, 1}}, pageGaps);
}

QLayout* BisectionPage::buildActions() {
    copyAll_ = makeButton("copyCommands", tr("Copy all commands"), this, &BisectionPage::copyCommands);
    copyAll_->setProperty("primary", true);
    auto* passed = makeButton("markPassed", tr("Mark passed"), this, [this] { mark(true); });
    auto* failed = makeButton("markFailed", tr("Mark failed"), this, [this] { mark(false); });
    markButtons_ = {passed, failed};
    for (auto* button : markButtons_) {
        button->setToolTip(tr("For the open tests that are selected, in the tree or in the table"));
    }
    return nestedRow({copyAll_, spareRoom, passed, failed});
}

void BisectionPage::refresh() {
    const auto& all = *result<bisect::bisectionsFor>();
    // One that was started elsewhere in the window takes the form's place.
    startingAnother_ = startingAnother_ && all.size() <= bisections_;
    bisections_ = all.size();
    if (all.empty() || startingAnother_) {
        form_->offer(*result<outliers::gradesFor>(), !all.empty());
        setCurrentIndex(0);
        return;
    }
    setCurrentIndex(1);
    command_->setCurrentText(qs(workspace().settings().text(setting::bisectCommand)));
    if (status_ == all.back()) {
        return;
    }
    listBisections(all);
    // The first test is selected anyway, so only a choice of another is kept.
    auto kept = chosenTests();
    kept.resize(kept == std::vector<std::size_t>{0} ? 0 : kept.size());
    const auto chosen = mapped(kept, [this](std::size_t test) { return status_->open[test].hosts; });
    tests_->grid().clearSelection();
    status_ = all.back();
    remarks_->setSections({{"", {status_->remarks.begin(), status_->remarks.end()}}});
    nodes_->setTable(bisect::nodeTable(status_));
    showTests();
    tests_->selectWhere(
        [&](std::size_t test) { return std::ranges::count(chosen, status_->open[test].hosts) > 0; });
    if (chosenTests().empty()) {
        tests_->grid().selectRow(0);
    }
    showChosen();
    undo_->setEnabled(status_->bisection.lastStep() > 0);
    copyAll_->setEnabled(!status_->done());
}

void BisectionPage::listBisections(const bisect::Bisections& all) {
    others_->clear();
    for (auto each = all.rbegin(); each != all.rend(); ++each) {
        if (const auto hostlist = compressHostlist((*each)->bisection.nodes);
            others_->findData(qs(hostlist)) < 0) {
            others_->addItem(qs(shortened(hostlist, 24)) + ((*each)->done() ? tr("  ·  done") : QString()),
                             qs(hostlist));
        }
    }
    others_->setVisible(others_->count() > 1);
}

void BisectionPage::showTests() {
    auto table = bisect::openTestTable(status_).shownTo(Audience::people);
    table.columns.insert(table.columns.begin() + copyColumn,
                         {"copy", "", [](std::size_t) { return Value("Copy"); }, 0, Audience::people});
    tests_->setTable(std::move(table));
}

std::vector<std::size_t> BisectionPage::chosenTests() const {
    return mapped(tests_->grid().selectionModel()->selectedRows(),
                  [this](const QModelIndex& index) { return tests_->model().sourceRow(index.row()); });
}

void BisectionPage::showChosen() {
    const auto chosen = chosenTests();
    tree_->setFigure(bisect::roundTree(status_, chosen));
    for (auto* button : markButtons_) {
        button->setEnabled(!chosen.empty());
    }
}

void BisectionPage::mark(bool passed) {
    auto marks = mapped(chosenTests(),
                        [&](std::size_t test) { return bisect::Outcome{status_->open[test].hosts, passed}; });
    change(tr("mark of a test"), [marks = std::move(marks)](bisect::Bisection& bisection) mutable {
        // A second click may come before the first has been drawn, and must not count as a second test.
        const auto open = bisection.openTests();
        std::erase_if(marks,
                      [&](const bisect::Outcome& each) { return std::ranges::count(open, each.hosts) == 0; });
        bisection.record(marks);
    });
}

void BisectionPage::copyCommand(std::size_t test) {
    copyAndTell(qs(status_->open.at(test).command), this);
}

void BisectionPage::copyCommands() {
    QString text;
    for (const auto& test : status_->open) {
        text += qs(test.command) + "\n";
    }
    copyAndTell(text, this);
}

void BisectionPage::change(const QString& label, std::function<void(bisect::Bisection&)> edit) {
    changeBisections(workspace(), label,
                     [edit = std::move(edit)](Workbench& workbench, const Settings& settings) {
                         changeBisection(workbench, settings, edit);
                     });
}

} // namespace faultline::views
