#include "views/pages/outliers/outliers_page.h"

#include "core/base/number.h"
#include "core/cluster/case_settings.h"
#include "core/features/outliers/feature.h"
#include "core/features/outliers/present/controls.h"
#include "core/features/outliers/present/explain.h"
#include "core/features/outliers/present/figures.h"
#include "core/features/outliers/present/tables.h"
#include "core/features/outliers/settings.h"
#include "core/features/settings.h"
#include "views/pages/baseline_box.h"
#include "views/plots/qt_text.h"
#include "views/widgets/control_row.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::views {
namespace {

QString entryFor(const outliers::Grading& test) {
    const auto title = qs(test.fleet->title());
    return test.flagged() == 0 ? title : title + QObject::tr("  ·  %1 flagged").arg(test.flagged());
}

/// With nothing chosen, the first test that has something to show.
outliers::GradingPtr firstOfInterest(const outliers::Result& result) {
    const auto flagged =
        std::ranges::find_if(result.tests, [](const auto& test) { return test->flagged() > 0; });
    return flagged != result.tests.end() ? *flagged : result.tests.front();
}

} // namespace

OutliersPage::OutliersPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), tests_(named<QComboBox>("tests")), better_(named<QComboBox>("better")),
      suggestion_(named<QPushButton>("suggestedBaseline")), tally_(named<TallyBar>("tally")),
      histogram_(named<plots::FigureView>("histogram")), ranked_(named<plots::FigureView>("ranked")),
      map_(named<plots::FigureView>("rackMap")), controls_(new ControlPanel(tr("Thresholds"))),
      remarks_(named<SectionView>("remarks")), table_(named<TableView>("subjects")) {
    addWidget(new EmptyState(
        tr("No benchmark results in this selection"),
        tr("This page compares nodes and racks in GEMM, NCCL, thermal and SuperBench results, or in any "
           "table with a node and a number in each row. Drop such files here. These commands make some:"),
        "sbatch --gpus-per-node=4 -N 18 gpu_test.slurm\n"
        "srun -N 18 --ntasks-per-node=4 all_reduce_perf -b 1K -e 16G -f 2 > rack1.out\n"
        "sb run -f hosts.ini -c config.yaml"));
    addWidget(buildContent());
    connectParts();
    follow<outliers::gradesFor>();
}

QWidget* OutliersPage::buildChoices() {
    tests_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    tests_->setMinimumContentsLength(14);
    tests_->setMaxVisibleItems(24);
    tests_->view()->setMinimumWidth(460);
    better_->addItems(qs(setting::better.choices).split('|'));
    better_->setToolTip(plainTooltip(setting::better.help));
    suggestion_->setProperty("primary", true);

    auto* test = labelled("Test", tests_);
    return new ControlRow({test, labelled(setting::sku.label, new BaselineBox(workspace())), suggestion_,
                           labelled(setting::better.label, better_),
                           labelled(setting::subject.label, choiceBox(setting::subject, workspace())),
                           labelled(setting::method.label, choiceBox(setting::method, workspace()))},
                          test);
}

QWidget* OutliersPage::buildContent() {
    controls_->addButton(quietButton("resetLines", tr("Reset"), this, &OutliersPage::resetLines));
    controls_->setFixedWidth(236);
    remarks_->fitToText(5);
    table_->setProperty(mainCardProperty, true);

    plotRow_ = inRow({{histogram_, 1}, {ranked_, 1}, controls_}, {.margins = noMargins, .spacing = 8});

    auto* panes = splitDown({{plotRow_, 200}, {splitAcross({{table_, 640}, {map_, 230}}), 250}});
    return inColumn({buildChoices(), tally_, remarks_, {panes, 1}}, pageGaps);
}

void OutliersPage::connectParts() {
    for (auto* view : {histogram_, ranked_, map_}) {
        bind(view, workspace());
        connect(view, &plots::FigureView::guideDragged, this,
                [this](const std::string& key, double position) {
                    workspace().set(key, exactNumber(outliers::settingAt(*test_, key, position)));
                });
    }
    bind(table_, workspace());
    bind(remarks_, workspace());
    bind(controls_, workspace());
    connect(tally_, &TallyBar::pressed, this, &OutliersPage::narrowTable);
    connect(tests_, &QComboBox::activated, this,
            [this] { workspace().choose(shownTestChoice, tests_->currentData().toString().toStdString()); });
    connect(better_, &QComboBox::textActivated, this, [this](const QString& text) {
        workspace().set(setting::better.keyFor(test_->fleet->id), text.toStdString());
    });
    connect(suggestion_, &QPushButton::clicked, this,
            [this] { chooseBaseline(workspace(), suggestion_->property("sku").toString().toStdString()); });
    connect(table_, &TableView::opened, this, [this](std::size_t row) {
        workspace().reveal(test_->fleet->subjects[test_->order[row]].evidence);
    });
}

void OutliersPage::refresh() {
    const auto& grades = *result<outliers::gradesFor>();
    const auto before = std::exchange(test_, grades.find(workspace().choice(shownTestChoice)));
    setCurrentIndex(grades.tests.empty() ? 0 : 1);
    if (grades.tests.empty()) {
        return;
    }
    if (!test_) {
        // Never away from the test on show, just because a drag has cleared its flags.
        const auto same =
            before && before->fleet->snapshot == grades.snapshot ? grades.find(before->fleet->id) : nullptr;
        test_ = same ? same : firstOfInterest(grades);
    }
    const auto& fleet = *test_->fleet;
    if (!before || before->fleet->id != fleet.id) {
        tally_->release();
        narrowTable(-1);
    }
    listTests();
    offerBaseline();
    better_->parentWidget()->setVisible(!fleet.isOutcome() && fleet.metric.name != gemmTest &&
                                        !fleet.runClass);
    better_->setCurrentIndex(fleet.sign > 0 ? 0 : 1);
    tally_->setTally(outliers::tallyOf(*test_));
    remarks_->setSections({outliers::overviewOf(*test_)});
    plotRow_->setVisible(!fleet.isOutcome());
    histogram_->setFigure(outliers::histogram(test_));
    ranked_->setFigure(outliers::rankedPlot(test_));
    map_->setFigure(outliers::rackMap(test_));
    controls_->setControls(outliers::controlsOf(*test_));
    table_->setTable(outliers::subjectTable(test_));
}

void OutliersPage::listTests() {
    const auto& all = result<outliers::gradesFor>()->tests;
    while (std::cmp_greater(tests_->count(), all.size())) {
        tests_->removeItem(tests_->count() - 1);
    }
    for (int row = 0; std::cmp_less(row, all.size()); ++row) {
        const auto& test = all[static_cast<std::size_t>(row)];
        if (row == tests_->count()) {
            tests_->addItem({});
        }
        tests_->setItemText(row, entryFor(*test));
        tests_->setItemData(row, qs(test->fleet->id));
        if (test == test_) {
            tests_->setCurrentIndex(row);
        }
    }
}

void OutliersPage::offerBaseline() {
    const bool wanted = workspace().settings().text(setting::sku).empty() && test_->thresholds.peersOnly();
    const auto* baseline = wanted ? outliers::suggestedBaseline(*result<outliers::gradesFor>()) : nullptr;
    suggestion_->setVisible(baseline != nullptr);
    if (baseline != nullptr) {
        suggestion_->setText(tr("Use %1").arg(qs(baseline->name)));
        suggestion_->setToolTip(
            tr("The files name %1 GPUs. Its figures are those of Azure's SKU.").arg(qs(baseline->gpuModel)));
        suggestion_->setProperty("sku", qs(baseline->name));
    }
}

void OutliersPage::narrowTable(int card) {
    const auto [column, values] = outliers::rowsCountedBy(card);
    table_->setMatch({column, values});
    if (const auto& untested = test_->fleet->untested; card == outliers::notTestedCard && !untested.empty()) {
        workspace().setFocus(untested.front());
    }
}

void OutliersPage::resetLines() {
    workspace().edit(tr("reset of thresholds"), [this](ViewState& state) {
        for (const auto& control : outliers::controlsOf(*test_)) {
            setByKey(state.settings, control.key, "");
        }
    });
}

} // namespace faultline::views
