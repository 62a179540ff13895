#include "views/pages/bisection/bisection_page.h"

#include "core/cluster/case_settings.h"
#include "core/features/bisect/commands.h"
#include "core/features/bisect/feature.h"
#include "core/features/bisect/settings.h"
#include "core/features/outliers/feature.h"
#include "core/workbench/bisections.h"
#include "views/pages/baseline_box.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::views {

BisectionPage::BisectionPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), form_(new StartForm(workspace)),
      remarks_(named<SectionView>("bisectionRemarks")), tree_(named<plots::FigureView>("rounds")),
      tests_(named<TableView>("openTests")), nodes_(named<TableView>("bisectedNodes")),
      command_(named<QComboBox>("bisectCommand")) {
    addWidget(form_);
    addWidget(buildContent());
    bind(remarks_, workspace);
    bind(tree_, workspace);
    bind(nodes_, workspace);
    connect(tree_, &plots::FigureView::picked, this, [&workspace](Ref run) {
        workspace.reveal(workspace.snapshot().run(idAt<RunId>(run.id)).evidence);
    });
    connect(form_, &StartForm::finished, this, [this] {
        startingAnother_ = false;
        refresh();
    });
    follow<bisect::bisectionsFor, outliers::gradesFor>();
}

QWidget* BisectionPage::buildContent() {
    command_->setEditable(true);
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
    undo_ =
        makeButton("undoStep", tr("Undo last result"), this, [this] { change(&bisect::Bisection::undo); });
    auto* another = makeButton("newBisection", tr("New bisection…"), this, [this] {
        startingAnother_ = true;
        refresh();
    });
    auto* baseline = labelled(setting::sku.label, new BaselineBox(workspace()));
    auto* choices =
        nestedRow({{labelled("Command", command_), 1}, baseline, undo_, another}, {.spacing = 12});

    remarks_->setFixedHeight(52);
    tests_->addFooter(buildActions());
    auto* panes = splitDown({{tree_, 300}, {splitAcross({{tests_, 450}, {nodes_, 420}}), 240}});
    return inColumn({choices, remarks_, {panes, 1}}, pageGaps);
}

QLayout* BisectionPage::buildActions() {
    auto* copy = makeButton("copyCommands", tr("Copy all commands"), this, &BisectionPage::copyCommands);
    copy->setProperty("primary", true);
    auto* passed = makeButton("markPassed", tr("Mark passed"), this, [this] { mark(true); });
    auto* failed = makeButton("markFailed", tr("Mark failed"), this, [this] { mark(false); });
    testButtons_ = {copy, passed, failed};
    return nestedRow({copy, spareRoom, passed, failed});
}

void BisectionPage::refresh() {
    const auto& all = *result<bisect::bisectionsFor>();
    if (all.empty() || startingAnother_) {
        form_->offer(*result<outliers::gradesFor>(), !all.empty());
        setCurrentIndex(0);
        return;
    }
    setCurrentIndex(1);
    command_->setCurrentText(qs(workspace().settings().text(setting::bisectCommand)));
    if (std::exchange(status_, all.back()) == status_) {
        return;
    }
    remarks_->setSections({{"", {status_->remarks.begin(), status_->remarks.end()}}});
    tree_->setFigure(bisect::roundTree(status_));
    nodes_->setTable(bisect::nodeTable(status_));
    tests_->setTable(bisect::openTestTable(status_));
    tests_->grid().selectRow(0);
    undo_->setEnabled(status_->bisection.lastStep() > 0);
    for (auto* button : testButtons_) {
        button->setEnabled(!status_->done());
    }
}

void BisectionPage::mark(bool passed) {
    std::vector<bisect::Outcome> marks;
    for (const auto& index : tests_->grid().selectionModel()->selectedRows()) {
        marks.push_back({status_->open[tests_->model().sourceRow(index.row())].hosts, passed});
    }
    change([marks](bisect::Bisection& bisection) mutable {
        // A second click may come before the first has been drawn, and must not count as a second test.
        const auto open = bisection.openTests();
        std::erase_if(marks,
                      [&](const bisect::Outcome& each) { return std::ranges::count(open, each.hosts) == 0; });
        bisection.record(marks);
    });
}

void BisectionPage::copyCommands() {
    QString text;
    for (const auto& test : status_->open) {
        text += qs(test.command) + "\n";
    }
    QApplication::clipboard()->setText(text);
}

void BisectionPage::change(std::function<void(bisect::Bisection&)> edit) {
    workspace().change([edit = std::move(edit)](Workbench& workbench, const Settings& settings) {
        changeBisection(workbench, settings, edit);
    });
}

} // namespace faultline::views
