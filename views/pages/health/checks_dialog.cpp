#include "views/pages/health/checks_dialog.h"

#include "core/base/error.h"
#include "core/catalog/health_script.h"
#include "core/catalog/illnesses.h"
#include "core/cluster/case_settings.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <fmt/format.h>

namespace faultline::views {
namespace {

QString entryOfCheck(const catalog::Check& check) {
    return qs(check.name) + " – " + qs(catalog::actionNames.at(indexOf(check.action)));
}

} // namespace

void ChecksDialog::offer(Workspace& workspace, QWidget* parent) {
    runOrShowError(parent, [&] { (new ChecksDialog(workspace, parent))->open(); });
}

ChecksDialog::ChecksDialog(Workspace& workspace, QWidget* parent)
    : QDialog(parent), workspace_(&workspace), base_(catalog::usersChecks()),
      checks_(catalog::availableChecks(workspace.settings())), list_(named<QListWidget>("checks")),
      remove_(new QPushButton(tr("Remove"))), name_(named<QLineEdit>("checkName")), title_(new QLineEdit),
      illness_(new QComboBox), action_(named<QComboBox>("checkAction")), command_(new QLineEdit),
      thresholds_(named<QTableWidget>("thresholds")), test_(named<QPlainTextEdit>("checkTest")),
      scheduler_(new QComboBox) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Health checks"));
    auto* hint =
        wrappedLabel(tr("The script runs these as root before each job. If the case is not your own, read "
                        "its checks before you install them."),
                     "soft");
    auto* panes = splitAcross({{buildList(), 220}, {buildForm(), 680}});
    layOutColumn(this, {{panes, 1}, hint, buildFoot()});
    resize(920, 600);
    list_->setCurrentRow(0);
}

QWidget* ChecksDialog::buildList() {
    for (const auto& check : checks_.checks) {
        list_->addItem(entryOfCheck(check));
    }
    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) {
        if (row != shown_ && !attempt([&] { showCheck(row); })) {
            QTimer::singleShot(0, this, [this] { list_->setCurrentRow(shown_); });
        }
    });
    auto* add = makeButton("addCheck", tr("Add"), this, [this] { attempt([this] { addCheck(); }); });
    connect(remove_, &QPushButton::clicked, this, &ChecksDialog::removeCheck);
    auto* side = new QWidget;
    auto* grid = new QGridLayout(side);
    grid->setContentsMargins({});
    grid->addWidget(list_, 0, 0, 1, 2);
    grid->addWidget(add, 1, 0);
    grid->addWidget(remove_, 1, 1);
    return side;
}

QWidget* ChecksDialog::buildForm() {
    for (const auto& illness : catalog::illnesses()) {
        illness_->addItem(qs(illness.title), qs(illness.key));
    }
    for (const auto action : catalog::actionNames) {
        action_->addItem(qs(action));
    }
    connect(action_, &QComboBox::currentTextChanged, command_,
            [this](const QString& action) { command_->setEnabled(action == "run"); });
    command_->setPlaceholderText(tr("For the action run"));
    thresholds_->setColumnCount(2);
    thresholds_->setHorizontalHeaderLabels({tr("Variable"), tr("Value")});
    thresholds_->setColumnWidth(0, 170);
    thresholds_->horizontalHeader()->setStretchLastSection(true);
    thresholds_->verticalHeader()->hide();
    thresholds_->setFixedHeight(150);
    test_->setFont(monospaceFont());
    test_->setLineWrapMode(QPlainTextEdit::NoWrap);
    auto* pane = new QWidget;
    auto* form = new QFormLayout(pane);
    form->setContentsMargins({});
    form->addRow(tr("Name"), name_);
    form->addRow(tr("It passes if"), title_);
    form->addRow(tr("Illness"), illness_);
    form->addRow(tr("Action"), action_);
    form->addRow(tr("Command"), command_);
    form->addRow(tr("Thresholds"), thresholds_);
    form->addRow(tr("Test, in shell"), test_);
    return pane;
}

QLayout* ChecksDialog::buildFoot() {
    scheduler_->addItems(qs(catalog::schedulerNames).split('|'));
    auto* save =
        makeButton("saveScript", tr("Save script…"), this, [this] { attempt([this] { saveScript(); }); });
    auto* buttons = dialogButtons(this, QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    return nestedRow({labelled("Scheduler", scheduler_), save, spareRoom, buttons});
}

void ChecksDialog::showCheck(int row) {
    shown_ = row;
    const auto& check = checks_.checks.at(static_cast<std::size_t>(row));
    const bool own = row >= std::ssize(base_.checks);
    remove_->setEnabled(own);
    name_->setReadOnly(!own);
    name_->setText(qs(check.name));
    title_->setText(qs(check.title));
    title_->setCursorPosition(0);
    illness_->setCurrentIndex(illness_->findData(qs(check.illness)));
    action_->setCurrentIndex(static_cast<int>(check.action));
    command_->setText(qs(check.command));
    test_->setPlainText(qs(check.test));
    // Spare rows take new thresholds.
    thresholds_->clearContents();
    thresholds_->setRowCount(static_cast<int>(check.thresholds.size()) + (own ? 3 : 0));
    int at = 0;
    for (const auto& threshold : check.thresholds) {
        auto* name = new QTableWidgetItem(qs(threshold.name));
        name->setFlags(name->flags().setFlag(Qt::ItemIsEditable, own));
        thresholds_->setItem(at, 0, name);
        thresholds_->setItem(at++, 1, new QTableWidgetItem(qs(threshold.value)));
    }
}

void ChecksDialog::takeForm() {
    if (shown_ < 0) {
        return;
    }
    auto edited = checks_;
    auto& check = edited.checks.at(static_cast<std::size_t>(shown_));
    check.name = name_->text().trimmed().toStdString();
    check.title = title_->text().toStdString();
    check.illness = illness_->currentData().toString().toStdString();
    check.action = static_cast<catalog::Check::Action>(action_->currentIndex());
    check.command = command_->text().toStdString();
    check.test = test_->toPlainText().toStdString();
    if (remove_->isEnabled()) {
        check.thresholds.clear();
    }
    for (int row = 0; row < thresholds_->rowCount(); ++row) {
        const auto textAt = [&](int column) {
            const auto* item = thresholds_->item(row, column);
            return item == nullptr ? std::string() : item->text().trimmed().toStdString();
        };
        if (!textAt(0).empty()) {
            catalog::setThreshold(check.thresholds, textAt(0), textAt(1));
        }
    }
    if (std::ranges::count(edited.checks, check.name, &catalog::Check::name) > 1) {
        fail("Another check is called '{}'.", check.name);
    }
    // Reading it back applies the same rules as to a file.
    catalog::withChecks(base_, catalog::toToml(edited, base_), "the checks");
    list_->item(shown_)->setText(entryOfCheck(check));
    checks_ = std::move(edited);
}

bool ChecksDialog::attempt(const std::function<void()>& step) {
    return runOrShowError(this, [&] {
        takeForm();
        step();
    });
}

void ChecksDialog::addCheck() {
    checks_.checks.push_back({.name = fmt::format("check-{}", checks_.checks.size() + 1),
                              .action = catalog::Check::Action::warn,
                              .thresholds = {{"needed", "/etc/slurm/slurm.conf"}},
                              .test = "[ -e \"$needed\" ] || fail \"$needed is missing\"\n"});
    list_->addItem(entryOfCheck(checks_.checks.back()));
    list_->setCurrentRow(list_->count() - 1);
    name_->setFocus();
    name_->selectAll();
}

void ChecksDialog::removeCheck() {
    const int row = std::exchange(shown_, -1);
    checks_.checks.erase(checks_.checks.begin() + row);
    {
        const QSignalBlocker quiet(list_);
        list_->setCurrentRow(-1);
        list_->model()->removeRow(row);
    }
    list_->setCurrentRow(row - 1);
}

void ChecksDialog::saveScript() {
    const auto path = askWhereToSave(this, tr("Save the health script"), "faultline-health.sh",
                                     {tr("Shell script (*.sh)")});
    if (!path.isEmpty()) {
        catalog::writeHealthScript(pathOf(path), checks_, scheduler_->currentText().toStdString());
    }
}

void ChecksDialog::accept() {
    attempt([this] {
        workspace_->set(setting::healthChecks.key, catalog::toToml(checks_, base_));
        QDialog::accept();
    });
}

} // namespace faultline::views
