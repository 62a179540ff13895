#include "views/widgets/table_view.h"

#include "core/base/files.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/cluster/hostlist.h"
#include "core/report/writers/delimited.h"
#include "views/plots/enlarger.h"
#include "views/plots/qt_text.h"
#include "views/widgets/cell_painter.h"
#include "views/widgets/column_fitter.h"
#include "views/widgets/elided_label.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <algorithm>

namespace faultline::views {
namespace {

class RowGrid : public QTableView {
protected:
    void paintEvent(QPaintEvent* event) override {
        QTableView::paintEvent(event);
        if (model()->rowCount() == 0 && model()->columnCount() > 0) {
            QPainter painter(viewport());
            painter.setPen(colours().soft);
            painter.drawText(viewport()->rect(), Qt::AlignCenter, TableView::tr("None"));
        }
    }
};

QTableView* makeGrid(TableModel* model) {
    auto* grid = new RowGrid;
    grid->setModel(model);
    grid->setItemDelegate(new CellPainter(model));
    grid->setProperty("flat", true);
    grid->setShowGrid(false);
    grid->setTabKeyNavigation(false);
    grid->setSelectionBehavior(QAbstractItemView::SelectRows);
    grid->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    grid->setContextMenuPolicy(Qt::ActionsContextMenu);
    grid->verticalHeader()->hide();
    grid->verticalHeader()->setMinimumSectionSize(16);
    grid->verticalHeader()->setDefaultSectionSize(22);
    grid->horizontalHeader()->setHighlightSections(false);
    grid->horizontalHeader()->setStretchLastSection(true);
    grid->horizontalHeader()->setSectionsClickable(true);
    return grid;
}

} // namespace

TableView::TableView(QWidget* parent)
    : QFrame(parent), model_(new TableModel(this)), grid_(makeGrid(model_)),
      fitter_(new ColumnFitter(*grid_, *model_)), title_(new ElidedLabel), count_(plainLabel({}, "soft")),
      filter_(new QLineEdit) {
    setProperty("card", true);
    filter_->setPlaceholderText(tr("Filter"));
    filter_->setAccessibleName(tr("Filter the table"));
    filter_->setClearButtonEnabled(true);
    filter_->setMinimumWidth(52);
    filter_->setMaximumWidth(96);
    title_->setProperty("role", "heading");
    title_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
    title_->setMinimumWidth(1);
    count_->setIndent(4);
    setFocusProxy(grid_);
    auto* csv = quietButton("", tr("CSV…"), this, &TableView::saveCsv);
    csv->setToolTip(tr("Save these rows as CSV"));

    auto* header = nestedRow({title_, count_, spareRoom, filter_, csv, plots::enlargeButton(this)},
                             {.margins = {CellPainter::padding, 0, 0, 0}, .spacing = 4});
    layOutColumn(this, {header, grid_}, {.margins = {4, 4, 4, 2}, .spacing = 0});

    auto* copyAction = grid_->addAction(tr("Copy"), QKeySequence::Copy, this, &TableView::copy);
    copyAction->setShortcutContext(Qt::WidgetShortcut);
    grid_
        ->addAction(tr("Copy as hostlist"), QKeySequence(Qt::CTRL | Qt::SHIFT | Qt::Key_C), this,
                    &TableView::copyHostlist)
        ->setShortcutContext(Qt::WidgetShortcut);
    grid_->addAction(tr("Save as CSV…"), this, &TableView::saveCsv);
    connect(grid_->horizontalHeader(), &QHeaderView::sectionClicked, this, &TableView::cycleSort);
    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        model_->setFilter(text);
        followHighlight(false);
    });
    connect(grid_, &QTableView::activated, this,
            [this](const QModelIndex& index) { emit opened(model_->sourceRow(index.row())); });
    connect(grid_, &QTableView::clicked, this, [this](const QModelIndex& index) {
        emit clicked(model_->sourceRow(index.row()), index.column());
    });
    connect(grid_->selectionModel(), &QItemSelectionModel::selectionChanged, this, [this] {
        const auto ranges = grid_->selectionModel()->selection();
        if (!following_ && ranges.size() == 1 && ranges[0].height() == 1 && model_->refAt(ranges[0].top())) {
            emit picked(model_->refAt(ranges[0].top()));
        }
        std::vector<std::size_t> rows;
        for (const auto& range : following_ ? QItemSelection() : ranges) {
            for (int row = range.top(); row <= range.bottom(); ++row) {
                rows.push_back(model_->sourceRow(row));
            }
        }
        if (!rows.empty()) {
            emit chosen(rows);
        }
    });
}

void TableView::setTable(Table table) {
    const bool newTitle = title_->text() != qs(table.title);
    title_->setText(qs(table.title));
    grid_->setAccessibleName(qs(table.title));
    if (model_->setTable(std::move(table)) || newTitle) {
        sort_.reset();
        fitter_->forget();
        cycleSort(-1);
        grid_->scrollToTop();
    }
    if (std::exchange(widthsAreStale_, false)) {
        fitter_->forget();
    }
    followHighlight(false);
}

void TableView::setMatch(TableModel::Match match) {
    model_->setMatch(std::move(match));
    followHighlight(false);
}

void TableView::forgetWidths() {
    widthsAreStale_ = true;
}

void TableView::cycleSort(int column) {
    // Up, down, and back to the table's own order.
    if (column < 0 || sort_ == std::pair(column, Qt::DescendingOrder)) {
        sort_.reset();
    } else {
        sort_ = {column, sort_ && sort_->first == column ? Qt::DescendingOrder : Qt::AscendingOrder};
    }
    const auto [section, order] = sort_.value_or(std::pair(-1, Qt::AscendingOrder));
    grid_->horizontalHeader()->setSortIndicatorShown(sort_.has_value());
    grid_->horizontalHeader()->setSortIndicator(section, order);
    model_->sort(section, order);
    followHighlight(false);
}

void TableView::setHighlighted(std::vector<Ref> refs) {
    // The table had scrolled to a focus from elsewhere, and its first rows matter most.
    if (refs.empty() && !highlighted_.empty() && !grid_->hasFocus() &&
        grid_->selectionModel()->hasSelection()) {
        grid_->selectionModel()->clearCurrentIndex();
        grid_->scrollToTop();
    }
    highlighted_ = std::move(refs);
    followHighlight(true);
}

void TableView::followHighlight(bool scroll) {
    showCount();
    fitter_->fit();
    if (!model_->shown().ref) {
        return;
    }
    const QScopedValueRollback guard(following_, true);
    for (const auto ref : highlighted_) {
        // Several rows may stand for one node, and the one that was clicked stays.
        const auto current = grid_->currentIndex();
        const int row =
            current.isValid() && model_->refAt(current.row()) == ref ? current.row() : model_->rowOf(ref);
        if (row >= 0) {
            grid_->setAutoScroll(scroll);
            grid_->selectionModel()->setCurrentIndex(
                model_->index(row, row == current.row() ? current.column() : 0),
                QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
            grid_->setAutoScroll(true);
            return;
        }
    }
    grid_->clearSelection();
}

void TableView::showRow(std::size_t row) {
    const auto index = model_->index(static_cast<int>(row), 0);
    grid_->setCurrentIndex(index);
    grid_->scrollTo(index, QAbstractItemView::PositionAtCenter);
}

void TableView::selectWhere(const std::function<bool(std::size_t)>& isWanted) {
    QItemSelection selection;
    for (int row = 0; row < model_->rowCount(); ++row) {
        const int first = row;
        while (row < model_->rowCount() && isWanted(model_->sourceRow(row))) {
            ++row;
        }
        if (row > first) {
            selection.select(model_->index(first, 0), model_->index(row - 1, model_->columnCount() - 1));
        }
    }
    const QScopedValueRollback guard(following_, true);
    grid_->selectionModel()->select(selection, QItemSelectionModel::ClearAndSelect);
}

void TableView::addFooter(QLayout* footer) {
    footer->setContentsMargins(4, 4, 4, 6);
    footer->setSpacing(6);
    static_cast<QVBoxLayout*>(layout())->addLayout(footer);
}

void TableView::showCount() {
    const auto all = qs(formatNumber(static_cast<double>(model_->shown().rows), 0));
    count_->setText(std::cmp_equal(model_->rowCount(), model_->shown().rows)
                        ? all
                        : tr("%1 of %2").arg(qs(formatNumber(model_->rowCount(), 0)), all));
}

void TableView::copy() {
    auto rows = mapped(grid_->selectionModel()->selectedRows(),
                       [&](const auto& index) { return static_cast<std::size_t>(index.row()); });
    std::ranges::sort(rows);
    QApplication::clipboard()->setText(
        qs(report::toTabbed(rows.empty() ? model_->arranged() : model_->arranged().pick(rows))));
}

void TableView::copyHostlist() {
    const auto selected = grid_->selectionModel()->selectedRows();
    const auto rows = selected.empty() ? indexesWhere<int>(model_->rowCount(), [](int) { return true; })
                                       : mapped(selected, &QModelIndex::row);
    std::vector<std::string> hosts;
    for (const int row : rows) {
        auto own = hostsOfRow_ ? hostsOfRow_(model_->sourceRow(row)) : std::vector<std::string>();
        for (int column = 0; own.empty() && column < model_->columnCount(); ++column) {
            if (const auto host = model_->hostAt(model_->index(row, column)); !host.empty()) {
                own.emplace_back(host);
            }
        }
        append(hosts, std::move(own));
    }
    copyAndTell(qs(compressHostlist(std::move(hosts))), this);
}

void TableView::saveCsv() {
    const auto name = askWhereToSave(this, tr("Save table"), "table.csv", {tr("Table (*.csv)")});
    if (!name.isEmpty()) {
        runOrShowError(this, [&] { writeFile(pathOf(name), report::toCsv(model_->arranged())); });
    }
}

} // namespace faultline::views
