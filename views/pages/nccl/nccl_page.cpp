#include "views/pages/nccl/nccl_page.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/case_settings.h"
#include "core/features/bisect/feature.h"
#include "core/features/nccl/feature.h"
#include "core/features/nccl/present/describe.h"
#include "core/features/nccl/present/figures.h"
#include "core/features/outliers/feature.h"
#include "core/findings/pages.h"
#include "views/pages/baseline_box.h"
#include "views/plots/qt_text.h"
#include "views/widgets/control_row.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bindings.h"
#include "views/workspace/bisecting.h"
#include "views/workspace/workspace.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::views {
namespace {

constexpr const char* familyChoice = pageChoices::ncclRuns;
constexpr const char* orderChoice = "nccl.order";

} // namespace

NcclPage::NcclPage(Workspace& workspace, QWidget* parent)
    : Page(workspace, parent), families_(named<QComboBox>("families")), order_(named<QComboBox>("pairOrder")),
      findings_(named<SectionView>("findings")), curves_(named<plots::FigureView>("curves")),
      racks_(named<plots::FigureView>("racks")), matrix_(named<plots::FigureView>("matrix")),
      runs_(named<TableView>("runs")), bisect_(makeButton("bisectRackOfRuns", {}, this, [this] {
          bisectGroup(this->workspace(), rack_.value());
      })) {
    addWidget(
        new EmptyState(tr("No NCCL runs in this selection"),
                       tr("This page blames nodes and links from the output of nccl-tests or rccl-tests, as "
                          "text or JSON: runs of racks, of groups and of pairs, in any mix. Drop such files "
                          "here. These commands make some:"),
                       "srun -N 18 --ntasks-per-node=4 all_reduce_perf -b 1G -e 16G -f 2 > rack1.out\n"
                       "srun -w n1,n2 --ntasks-per-node=4 all_reduce_perf -b 1G -e 16G -f 2 > n1_n2.out"));
    addWidget(buildContent());
    connectParts();
    follow<nccl::diagnosisFor, outliers::gradesFor, bisect::bisectionsFor>();
}

QWidget* NcclPage::buildContent() {
    families_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    order_->addItems({"groups", "topology"});
    auto* runs = labelled("Runs", families_);
    auto* choices = new ControlRow({runs, labelled(setting::sku.label, new BaselineBox(workspace())),
                                    labelled("Order pairs by", order_), bisect_},
                                   runs);
    auto* panes = splitDown({{splitAcross({{inCard(findings_), 510}, {matrix_, 360}}), 320},
                             {splitAcross({{runs_, 330}, {curves_, 290}, {racks_, 250}}), 280}});
    return inColumn({choices, {panes, 1}}, pageGaps);
}

void NcclPage::connectParts() {
    for (auto* view : {curves_, racks_, matrix_}) {
        bind(view, workspace());
        connect(view, &plots::FigureView::picked, this, &NcclPage::openRun);
        connect(view, &plots::FigureView::guideDragged, this, [this](const std::string& key, double busbw) {
            workspace().set(key, exactNumber(roundTo(busbw, decimalsFor(busbw, 3))));
        });
    }
    bind(runs_, workspace());
    bind(findings_, workspace());
    connect(runs_, &TableView::opened, this,
            [this](std::size_t row) { openRun(runs_->model().shown().ref(row)); });
    connect(&workspace(), &Workspace::focusChanged, this, &NcclPage::invalidate);
    connect(families_, &QComboBox::activated, this,
            [this] { workspace().choose(familyChoice, families_->currentData().toString().toStdString()); });
    connect(order_, &QComboBox::textActivated, this,
            [this](const QString& text) { workspace().choose(orderChoice, text.toStdString()); });
}

void NcclPage::refresh() {
    const auto earlier = std::exchange(diagnosis_, result<nccl::diagnosisFor>());
    const auto& all = diagnosis_->families;
    setCurrentIndex(all.empty() ? 0 : 1);
    if (all.empty()) {
        family_ = nullptr;
        return;
    }
    rack_ = nccl::rackToBisect(*diagnosis_, workspace().focus());
    bisect_->setVisible(rack_.has_value());
    if (rack_) {
        bisect_->setText(
            tr("Bisect %1")
                .arg(qs(shortened(diagnosis_->snapshot().topology().label(*rack_), 16)).replace("&", "&&")));
    }
    // With no choice made, the runs on show stay there while a drag changes which have most failures.
    auto wanted = workspace().choice(familyChoice);
    if (wanted.empty() && family_ != nullptr && &earlier->snapshot() == &diagnosis_->snapshot()) {
        wanted = family_->title();
    }
    const auto chosen = std::ranges::find(all, wanted, &nccl::Family::title);
    const auto* before = std::exchange(family_, chosen == all.end() ? all.data() : &*chosen);
    const bool reordered =
        std::exchange(byIslands_, workspace().choice(orderChoice) != "topology") != byIslands_;

    auto found = nccl::findings(*diagnosis_, nccl::gemmLookup(*result<outliers::gradesFor>()));
    for (auto& remark : bisect::settledAmong(*result<bisect::bisectionsFor>(), diagnosis_->snapshot(),
                                             mapped(diagnosis_->blame.unresolved, &nccl::BlamedNode::node))) {
        found.at(0).blocks.emplace_back(std::move(remark));
    }
    findings_->setSections(std::move(found));
    curves_->setFigure(nccl::bandwidthCurves(diagnosis_, *family_, workspace().highlighted()));
    if (earlier == diagnosis_ && before == family_ && !reordered) {
        return;
    }
    families_->clear();
    for (const auto& family : all) {
        families_->addItem(
            tr("%1  ·  %2 of %3 failing").arg(qs(family.title())).arg(family.failing).arg(family.runs.size()),
            qs(family.title()));
    }
    families_->setCurrentIndex(static_cast<int>(family_ - all.data()));
    order_->setEnabled(!diagnosis_->blame.islands.empty());
    order_->setCurrentIndex(byIslands_ && order_->isEnabled() ? 0 : 1);
    racks_->setFigure(nccl::rackBars(diagnosis_, *family_));
    racks_->setVisible(racks_->figure().absence.empty());
    matrix_->setFigure(nccl::pairMatrix(diagnosis_, *family_, byIslands_));
    runs_->setTable(nccl::runTable(diagnosis_, family_));
}

void NcclPage::openRun(Ref run) {
    if (const auto* judged =
            run.kind == Ref::Kind::run ? diagnosis_->judgement.find(idAt<RunId>(run.id)) : nullptr) {
        workspace().reveal(judged->evidence);
    }
}

} // namespace faultline::views
