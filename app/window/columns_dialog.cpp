#include "app/window/columns_dialog.h"

#include "app/window/reading_boxes.h"
#include "core/base/error.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/inputs/sources.h"
#include "core/present/window_words.h"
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
                   "part", "uuid", "rack", "chassis"});
    box->lineEdit()->setPlaceholderText(QObject::tr("ignore"));
    for (const auto& [role, assigned] : map) {
        if (assigned == column || std::ranges::count(split(assigned, '+'), column) > 0) {
            box->setCurrentText(qs(role));
        }
    }
    return box;
}

/// The entries of a box of directions are "not known", and then these.
constexpr std::array<std::string_view, 2> directionKeys = {"higher", "lower"};

QComboBox* directionBox(const std::string& column, std::optional<Direction> direction) {
    auto* box = new QComboBox;
    box->setObjectName("better " + qs(column));
    box->setAccessibleName(QObject::tr("Which way is good in %1").arg(qs(column)));
    box->addItems(
        {QObject::tr("not known"), QObject::tr("higher is better"), QObject::tr("lower is better")});
    box->setCurrentIndex(direction ? static_cast<int>(*direction) + 1 : 0);
    // A direction that the name gives can be turned, and not taken away.
    qobject_cast<QListView*>(box->view())->setRowHidden(0, direction.has_value());
    return box;
}

std::string firstCellsOf(const ingest::TablePreview& preview, std::size_t column) {
    constexpr std::size_t mostShown = 8;
    std::vector<std::string> cells;
    for (const auto& row : preview.rows) {
        if (column < row.size() && cells.size() < mostShown && std::ranges::count(cells, row[column]) == 0) {
            cells.push_back(row[column]);
        }
    }
    return join(cells, "   ·   ");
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
      standing_(views::wrappedLabel()), applyToAlike_(new QCheckBox(this)),
      decimal_(decimalBox(source.options.decimal)), dates_(dateOrderBox(source.options.dateOrder)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Assign the columns of %1").arg(qs(source.name())));
    findAlike();
    const auto problem = source.usable() || source.warnings.empty()
                             ? QString()
                             : tr("It was not read: %1.\n")
                                   .arg(qs(notesOn(withWindowWords(source)).at(0)).section(". ", 0, 0));
    auto* hint = views::wrappedLabel(
        problem +
            tr("Say which column is the node and which hold values. Two columns with one role are joined, as "
               "in cabinet-node. Any other word that you type names a level of the topology."),
        "soft");
    auto* buttons = views::dialogButtons(this, QDialogButtonBox::Cancel);
    read_ = buttons->addButton(tr("Read the table"), QDialogButtonBox::AcceptRole);
    read_->setProperty("primary", true);

    auto* clear = buttons->addButton(tr("Clear all"), QDialogButtonBox::ResetRole);
    clear->setObjectName("clearRoles");
    clear->setAutoDefault(false);
    connect(clear, &QPushButton::clicked, this,
            [this] { std::ranges::for_each(roles_, [](QComboBox* role) { role->setEditText({}); }); });
    standing_->setObjectName("columnsChosen");
    views::layOutColumn(this, {hint, {buildPreview(preview), 1}, standing_, buildOptions(), buttons});
    resize(QSize(940, 640).boundedTo(parent->window()->size() - QSize(40, 40)));
    followRoles();
}

QWidget* ColumnsDialog::buildPreview(const ingest::TablePreview& preview) {
    const auto rows = std::min(columns_.size(), mostColumnsShown);
    auto* table = new QTableWidget(static_cast<int>(rows), 4);
    table->setHorizontalHeaderLabels({tr("Column"), tr("Role"), tr("For a value"), tr("Its first cells")});
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setSelectionMode(QAbstractItemView::NoSelection);
    table->setTabKeyNavigation(false);
    table->setWordWrap(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(25);
    table->horizontalHeader()->setStretchLastSection(true);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    for (std::size_t column = 0; column < rows; ++column) {
        const auto row = static_cast<int>(column);
        const auto& name = columns_[column];
        table->setItem(row, 0, new QTableWidgetItem(qs(name)));
        table->item(row, 0)->setToolTip(plainTooltip(name));
        table->setCellWidget(row, 1, roles_.emplace_back(roleBox(name, preview.map)));
        // The table shows a cell's own widget whenever it scrolls, so the box that hides is inside one.
        directions_.push_back(directionBox(name, preview.directions[column]));
        firstDirections_.push_back(directions_.back()->currentIndex());
        table->setCellWidget(row, 2, views::inRow({directions_.back()}, {.margins = views::noMargins}));
        table->setItem(row, 3, new QTableWidgetItem(qs(firstCellsOf(preview, column))));
        connect(roles_.back(), &QComboBox::currentTextChanged, this, &ColumnsDialog::followRoles);
        connect(directions_.back(), &QComboBox::currentIndexChanged, this, &ColumnsDialog::followRoles);
    }
    table->resizeColumnToContents(0);
    table->setColumnWidth(0, std::min(table->columnWidth(0) + 8, 300));
    table->setColumnWidth(1, 120);
    table->setColumnWidth(2, 140);
    return table;
}

void ColumnsDialog::followRoles() {
    const auto assigned = map();
    const auto columnsWith = [&](std::string_view role) {
        return mapped<Phrase>(filtered(assigned, [&](const Assignment& each) { return each.role == role; }),
                              &Assignment::column);
    };
    const auto nodes = columnsWith("node");
    const auto values = columnsWith("value");
    read_->setEnabled(assigned.size() > 1 &&
                      (!nodes.empty() || (!columnsWith("time").empty() && !values.empty())));
    std::vector<Phrase> undirected;
    for (std::size_t column = 0; column < roles_.size(); ++column) {
        const bool isValue = roles_[column]->currentText().trimmed().toLower() == "value";
        directions_[column]->setVisible(isValue);
        if (isValue && directions_[column]->currentIndex() == 0) {
            undirected.emplace_back(columns_[column]);
        }
    }
    const auto inWords = [](const std::vector<Phrase>& columns) {
        return columns.empty() ? tr("none") : qs(listed(columns).text());
    };
    standing_->setText(
        tr("Node: %1.  Values: %2.").arg(inWords(nodes), inWords(values)) +
        (undirected.empty()
             ? QString()
             : tr("  Say which way is good for %1, or higher counts as better.").arg(inWords(undirected))));
}

std::vector<Assignment> ColumnsDialog::directions() const {
    auto given = source_.options.better;
    for (std::size_t column = 0; column < directions_.size(); ++column) {
        if (const int chosen = directions_[column]->currentIndex();
            chosen > 0 && chosen != firstDirections_[column]) {
            std::erase_if(given, [&](const Assignment& each) { return each.column == columns_[column]; });
            given.push_back(
                {std::string(directionKeys.at(static_cast<std::size_t>(chosen - 1))), columns_[column]});
        }
    }
    return given;
}

QLayout* ColumnsDialog::buildOptions() {
    applyToAlike_->setText(
        tr("Also for %1 with these columns").arg(qs(counted(alike_.size(), "more table"))));
    applyToAlike_->setChecked(true);
    applyToAlike_->setHidden(alike_.empty());
    // In the order of DecimalMark and DateOrder.
    return views::nestedRow({views::labelled("Numbers", decimal_), views::labelled("Dates", dates_),
                             applyToAlike_, views::spareRoom},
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
    options.better = directions();
    options.decimal = static_cast<DecimalMark>(decimal_->currentIndex());
    options.dateOrder = static_cast<DateOrder>(dates_->currentIndex());
    auto sources = applyToAlike_->isChecked() ? alike_ : std::vector<Source>();
    sources.push_back(source_);
    workspace_->file().readAgain(std::move(sources), [options](ReadOptions& earlier) { earlier = options; });
    QDialog::accept();
}

} // namespace faultline::window
