#include "views/pages/bisection/start_form.h"

#include "core/base/error.h"
#include "core/cluster/hostlist.h"
#include "core/workbench/bisections.h"
#include "views/plots/qt_text.h"
#include "views/widgets/empty_state.h"
#include "views/widgets/layout.h"
#include "views/workspace/bisecting.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::views {

StartForm::StartForm(Workspace& workspace, QWidget* parent)
    : QWidget(parent), workspace_(&workspace), racks_(named<QComboBox>("bisectRack")),
      nodes_(named<QLineEdit>("bisectNodes")), good_(named<QLineEdit>("bisectGood")),
      strategy_(named<QComboBox>("bisectStrategy")) {
    nodes_->setPlaceholderText(tr("a hostlist, such as gb[001-018]"));
    good_->setPlaceholderText(tr("optional: nodes to use as partners"));
    // In the order of bisect::Strategy.
    strategy_->addItems({tr("fast: the fewest rounds"), tr("halves: the fewest tests at once")});
    auto* form = new QFormLayout;
    form->addRow(tr("Rack"), racks_);
    form->addRow(tr("Nodes"), nodes_);
    form->addRow(tr("Known good"), good_);
    form->addRow(tr("Strategy"), strategy_);

    auto* card = new EmptyState(
        tr("Bisect a slow rack"),
        tr("Each round gives you commands to paste. Drop their output here, or mark each test as passed or "
           "failed, and the next round follows. Runs that the case has already count."),
        {});
    auto* go = makeButton("startBisection", tr("Start"), this, &StartForm::start);
    go->setProperty("primary", true);
    cancel_ = makeButton("", tr("Cancel"), this, &StartForm::finished);
    card->addForm(form);
    card->addButton(go);
    card->addButton(cancel_);
    layOutColumn(this, {card});

    connect(nodes_, &QLineEdit::returnPressed, this, &StartForm::start);
    connect(racks_, &QComboBox::activated, this,
            [this] { nodes_->setText(racks_->currentData().toString()); });
}

void StartForm::offer(const outliers::Result& grades, bool mayCancel) {
    const auto& topology = grades.snapshot->topology();
    const auto categoryOf = [&](GroupId rack) {
        return grades.categoryOf(rack).value_or(outliers::Category::healthy);
    };
    auto racks = topology.racks();
    std::ranges::stable_sort(racks, {}, categoryOf);
    const auto previous = racks_->currentText();
    racks_->clear();
    for (const auto rack : racks) {
        racks_->addItem(qs(topology.label(rack)) + (categoryOf(rack) == outliers::Category::healthy
                                                        ? ""
                                                        : tr("  ·  flagged in NCCL")),
                        qs(compressHostlist(grades.snapshot->names(topology.group(rack).nodes))));
    }
    racks_->setCurrentText(previous);
    racks_->setEnabled(!racks.empty());
    // A finding on a slow rack leads here with that rack in focus.
    const auto focus = workspace_->focus();
    const auto inFocus = std::ranges::find(racks, focus, [](GroupId rack) { return Ref(rack); });
    const bool follows = inFocus != racks.end() && !nodes_->isModified();
    if (follows) {
        racks_->setCurrentIndex(static_cast<int>(inFocus - racks.begin()));
    }
    if (follows || nodes_->text().isEmpty()) {
        nodes_->setText(racks_->currentData().toString());
    }
    cancel_->setVisible(mayCancel);
}

void StartForm::start() {
    try {
        const auto wanted = bisect::Bisection::of(expandHostlist(nodes_->text().toStdString()),
                                                  expandHostlist(good_->text().toStdString()),
                                                  static_cast<bisect::Strategy>(strategy_->currentIndex()));
        changeBisections(*workspace_, tr("start of a bisection"),
                         [wanted](Workbench& workbench, const Settings& settings) {
                             startBisection(workbench, settings, wanted.nodes, wanted.good, wanted.strategy);
                         });
        emit finished();
    } catch (const Error& error) {
        emit workspace_->failed(qs(error.what()));
    }
}

} // namespace faultline::views
