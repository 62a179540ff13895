#include "app/window/columns_dialog.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::window {
namespace {

constexpr std::size_t mostColumnsShown = 200;
constexpr std::size_t mostTablesCompared = 500;

QComboBox* roleBox(const std::string& column, std::span<const Assignment> map) {
    auto* box = new QComboBox;
    box->setObjectName(qs(column));
    box->setAccessibleName(QObject::tr("Role of %1").arg(qs(column)));
    box->setEditable(true);
    box->addItems({"", "node", "gpu", "value", "time", "end", "cause", "metric", "unit", "sku", "component",
                   "part", "rack", "chassis"});
    box->lineEdit()->setPlaceholderText(QObject::tr("ignore"));
    for (const auto& [role, assigned] : map) {
        if (assigned == column || std::ranges::count(split(assigned, '+'), column) > 0) {
            box->setCurrentText(qs(role));
        }
    }
    return box;
}

} // namespace

void ColumnsDialog::offer(views::Workspace& workspace, const Source& source, QWidget* parent) {
    views::runOrShowError(parent, [&] {
        if (const auto preview = workspace.file().workbench()->previewTable(source)) {
            (new ColumnsDialog(workspace, source, *preview, parent))->open();
        }
    });
}

ColumnsDialog::ColumnsDialog(views::Workspace& workspace, const Source& source,
                             const ingest::TablePreview& preview, QWidget* parent)
    : QDialog(parent), workspace_(&workspace), source_(source), columns_(preview.columns),
      lowerIsBetter_(views::named<QCheckBox>("lowerIsBetter")), applyToAlike_(new QCheckBox(this)),
      decimal_(new QComboBox), dates_(new QComboBox) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Assign the columns of %1").arg(qs(source.name())));
    findAlike();
    const auto problem = source.usable() || source.warnings.empty()
                             ? QString()
                             : qs(source.warnings[0]).section(". ", 0, 0) + ".\n";
    auto* hint = views::wrappedLabel(
        problem +
            tr("Say which column is the node and which hold values. Two columns with one role are joined, as "
               "in cabinet-node. Any other word that you type names a level of the topology."),
        "soft");
    auto* buttons = views::dialogButtons(this, QDialogButtonBox::Cancel);
    read_ = buttons->addButton(tr("Read the table"), QDialogButtonBox::AcceptRole);
    read_->setProperty("primary", true);

    views::layOutColumn(this, {hint, {buildPreview(preview), 1}, buildOptions(), buttons});
    resize(1040, 520);
}

QWidget* ColumnsDialog::buildPreview(const ingest::TablePreview& preview) {
    const auto width = std::min(columns_.size(), mostColumnsShown);
    auto* table = new QTableWidget(static_cast<int>(preview.rows.size()) + 1, static_cast<int>(width));
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->setWordWrap(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(22);
    table->setRowHeight(0, 28);
    const auto check = [this] {
        const auto assigned = map();
        const auto has = [&](std::string_view role) {
            return std::ranges::count(assigned, role, &Assignment::role) > 0;
        };
        read_->setEnabled(assigned.size() > 1 && (has("node") || (has("time") && has("value"))));
    };
    for (std::size_t column = 0; column < width; ++column) {
        const auto at = static_cast<int>(column);
        table->setHorizontalHeaderItem(at, new QTableWidgetItem(qs(columns_[column])));
        table->setCellWidget(0, at, roles_.emplace_back(roleBox(columns_[column], preview.map)));
        connect(roles_.back(), &QComboBox::currentTextChanged, this, check);
        for (std::size_t row = 0; row < preview.rows.size(); ++row) {
            table->setItem(
                static_cast<int>(row) + 1, at,
                new QTableWidgetItem(column < preview.rows[row].size() ? qs(preview.rows[row][column]) : ""));
        }
    }
    check();
    return table;
}

QLayout* ColumnsDialog::buildOptions() {
    lowerIsBetter_->setText(tr("Lower values are better, as with times"));
    lowerIsBetter_->setChecked(source_.options.lowerIsBetter);
    applyToAlike_->setText(
        tr("Also for %1 with these columns").arg(qs(counted(alike_.size(), "more table"))));
    applyToAlike_->setChecked(true);
    applyToAlike_->setHidden(alike_.empty());
    // In the order of DecimalMark and DateOrder.
    decimal_->addItems({tr("detect"), "1,234.5", "1.234,5"});
    decimal_->setCurrentIndex(static_cast<int>(source_.options.decimal));
    dates_->addItems({tr("detect"), tr("day first"), tr("month first")});
    dates_->setCurrentIndex(static_cast<int>(source_.options.dateOrder));
    return views::nestedRow({lowerIsBetter_, views::labelled("Numbers", decimal_),
                             views::labelled("Dates", dates_), applyToAlike_, views::spareRoom},
                            {.spacing = 16});
}

void ColumnsDialog::findAlike() {
    std::size_t compared = 0;
    for (const auto& other : workspace_->snapshot().sources()) {
        if (other.needsColumns && other.id != source_.id && compared++ < mostTablesCompared) {
            try {
                if (const auto preview = workspace_->file().workbench()->previewTable(other);
                    preview && preview->columns == columns_) {
                    alike_.push_back(other);
                }
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): one whose file is gone is not offered.
            }
        }
    }
}

std::vector<Assignment> ColumnsDialog::map() const {
    std::vector<Assignment> assigned;
    for (std::size_t column = 0; column < roles_.size(); ++column) {
        const auto role = roles_[column]->currentText().trimmed().toLower().toStdString();
        const auto earlier = std::ranges::find(assigned, role, &Assignment::role);
        if (earlier != assigned.end() && role != "value") {
            earlier->column += "+" + columns_[column];
        } else if (!role.empty()) {
            assigned.push_back({role, columns_[column]});
        }
    }
    return assigned;
}

void ColumnsDialog::accept() {
    auto options = source_.options;
    options.map = map();
    options.lowerIsBetter = lowerIsBetter_->isChecked();
    options.decimal = static_cast<DecimalMark>(decimal_->currentIndex());
    options.dateOrder = static_cast<DateOrder>(dates_->currentIndex());
    auto sources = applyToAlike_->isChecked() ? alike_ : std::vector<Source>();
    sources.push_back(source_);
    workspace_->file().readAgain(std::move(sources), [options](ReadOptions& earlier) { earlier = options; });
    QDialog::accept();
}

} // namespace faultline::window
