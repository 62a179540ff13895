#include "views/pages/baseline_dialog.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/features/outliers/feature.h"
#include "views/pages/baseline_box.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr int firstFigureColumn = 2;

} // namespace

BaselineDialog::BaselineDialog(Workspace& workspace, bool fromFleet, QWidget* parent)
    : QDialog(parent), workspace_(&workspace), name_(new QLineEdit), figures_(new QTableWidget(0, 5)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(fromFleet ? tr("Make a baseline from this fleet") : tr("Add a baseline"));
    name_->setObjectName("name");
    figures_->setHorizontalHeaderLabels({tr("Test"), tr("Unit"), tr("Expected"), tr("Warn"), tr("GHR")});
    figures_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::Stretch);
    figures_->verticalHeader()->hide();
    const auto grades = workspace.results().of<outliers::gradesFor>();
    for (const auto& test : grades ? std::span(grades->tests) : std::span<const outliers::GradingPtr>()) {
        if (const auto& fleet = test->fleet; fleet->summary) {
            addRow(fleet->id, fleet->metric.unit,
                   fromFleet ? outliers::baselineFrom({fleet}, "").tests.at(fleet->id) : catalog::Limits());
        }
    }

    auto* hint =
        wrappedLabel(tr("A line left empty follows from the expected value. The baseline is added to "
                        "%1, and a copy travels with the case.")
                         .arg(qs(catalog::userBaselineFile().string())),
                     "soft");
    auto* buttons = dialogButtons(this, QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    layOutColumn(this, {labelled("Name", name_), figures_, hint, buttons});
    resize(640, 340);
}

void BaselineDialog::addRow(const std::string& test, const std::string& unit, const catalog::Limits& limits) {
    const int row = figures_->rowCount();
    figures_->insertRow(row);
    int column = 0;
    for (const auto& text :
         {test, unit, Value(limits.expected).text(), Value(limits.warn).text(), Value(limits.ghr).text()}) {
        auto* item = new QTableWidgetItem(qs(text));
        item->setFlags(item->flags().setFlag(Qt::ItemIsEditable, column >= firstFigureColumn));
        figures_->setItem(row, column++, item);
    }
}

catalog::Baseline BaselineDialog::entered() const {
    catalog::Baseline baseline{name_->text().trimmed().toStdString()};
    if (baseline.name.empty()) {
        fail("The baseline needs a name.");
    }
    for (int row = 0; row < figures_->rowCount(); ++row) {
        const auto textAt = [&](int column) {
            return figures_->item(row, column)->text().trimmed().toStdString();
        };
        const auto figure = [&](int offset) {
            const auto text = textAt(firstFigureColumn + offset);
            if (!text.empty() && !parseNumber(text)) {
                fail("'{}', for {}, is not a number.", text, textAt(0));
            }
            return parseNumber(text);
        };
        if (const catalog::Limits limits{figure(0), figure(1), figure(2)}; limits != catalog::Limits()) {
            baseline.tests[textAt(0)] = limits;
        }
    }
    if (baseline.tests.empty()) {
        fail("Give at least one test an expected value or a line.");
    }
    return baseline;
}

void BaselineDialog::accept() {
    runOrShowError(this, [&] {
        const auto baseline = entered();
        catalog::saveBaseline(catalog::userBaselineFile(), baseline);
        chooseBaseline(*workspace_, baseline.name);
        QDialog::accept();
    });
}

} // namespace faultline::views
