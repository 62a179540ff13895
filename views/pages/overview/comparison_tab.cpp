#include "views/pages/overview/comparison_tab.h"

#include "core/features/comparison/feature.h"
#include "core/features/verdicts/feature.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/theme.h"
#include "views/workspace/bindings.h"

#include <QtWidgets>

namespace faultline::views {

ComparisonTab::ComparisonTab(Workspace& workspace, QWidget* parent)
    : TableView(parent), workspace_(&workspace), against_(named<QComboBox>("compareWith")),
      counts_(plainLabel({}, "soft")) {
    setObjectName("comparison");
    counts_->setMinimumWidth(1);
    against_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    against_->setAccessibleName(tr("What to compare"));
    auto* open = makeButton("compareWithCase", tr("An earlier case…"), this, &ComparisonTab::chooseCase);
    addFooter(nestedRow({against_, open, {counts_, 1}}));
    bind(this, workspace);
    connect(against_, &QComboBox::activated, this, &ComparisonTab::compare);
    connect(&work_, &Background::failed, &workspace, &Workspace::failed);
}

void ComparisonTab::refresh() {
    if (std::exchange(listed_, workspace_->request().snapshot) != listed_) {
        const auto rounds = comparison::roundsOf(*listed_);
        splits_.assign(rounds.rbegin(), rounds.rend() - (rounds.empty() ? 0 : 1));
        other_ = nullptr;
        against_->clear();
        for (const auto split : splits_) {
            against_->addItem(tr("Before and since %1").arg(qs(displayTime(split))));
        }
    }
    compare();
}

void ComparisonTab::chooseCase() {
    const auto name =
        QFileDialog::getOpenFileName(this, tr("Compare with an earlier case"), {}, tr("Cases (*.faultline)"));
    if (name.isEmpty()) {
        return;
    }
    work_.enqueue([this, name](Progress& progress) {
        Workbench earlier(pathOf(name), Workbench::Access::read, progress);
        return [this, name, decided = verdicts::verdictsFor(earlier.ask({}, earlier.settings()))] {
            other_ = decided;
            against_->removeItem(static_cast<int>(splits_.size()));
            against_->addItem(tr("%1, and this case").arg(QFileInfo(name).completeBaseName()));
            against_->setCurrentIndex(against_->count() - 1);
            compare();
        };
    });
}

void ComparisonTab::compare() {
    if (!workspace_->verdicts()) {
        return;
    }
    against_->setVisible(against_->count() > 0);
    if (against_->count() == 0) {
        setTable({"Nothing to compare"});
        counts_->setText(
            tr("Import a second round of dated results, or choose a case from before the repair."));
        return;
    }
    const auto chosen = static_cast<std::size_t>(against_->currentIndex());
    work_.replace(
        [this, request = workspace_->request(), shown = workspace_->verdicts(), other = other_,
         split = chosen < splits_.size() ? std::optional(splits_[chosen]) : std::nullopt](Progress&) {
            const auto compared =
                split ? comparison::compareRounds(request, *split)
                      : std::make_shared<const comparison::Comparison>(comparison::compare(other, shown));
            return [this, compared, shown] {
                setTable(comparison::changeTable(compared, shown));
                QStringList counts;
                for (const auto& count : comparison::tallyOf(*compared).counts) {
                    counts << qs(count.label + ": " + count.value);
                }
                counts_->setText(counts.join("   "));
            };
        });
}

} // namespace faultline::views
