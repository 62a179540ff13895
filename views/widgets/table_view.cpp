#include "views/widgets/table_view.h"

#include "core/base/files.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/report/writers/delimited.h"
#include "views/plots/qt_text.h"
#include "views/widgets/layout.h"
#include "views/widgets/prompts.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

#include <algorithm>
#include <cmath>
#include <map>

namespace faultline::views {
namespace {

constexpr int cellPadding = 6;
constexpr int markRoom = 14;

Tone toneOf(const Value& value) {
    const auto* term = value.as<Term>();
    return term != nullptr ? term->tone : Tone::plain;
}

Column::Look lookOf(const TableModel& model, int column) {
    return model.shown().columns.at(static_cast<std::size_t>(column)).look;
}

void paintSparkline(QPainter& painter, const QRect& area, const QString& bars) {
    const int step = std::max(area.width() / std::max(static_cast<int>(bars.size()), 1), 1);
    painter.fillRect(area.left(), area.bottom(), step * static_cast<int>(bars.size()), 1, colours().rule);
    for (int at = 0; at < bars.size(); ++at) {
        const int height = bars[at] == ' ' ? 0 : (bars[at].unicode() - u'▁' + 1) * area.height() / 8;
        painter.fillRect(area.left() + (at * step), area.bottom() + 1 - height, std::max(step - 1, 1), height,
                         colours().of(Tone::good));
    }
}

/// Paints straight from the value. Qt's usual delegate is several times slower, which would make a drag lag.
class CellPainter : public QAbstractItemDelegate {
public:
    explicit CellPainter(TableModel* model) : QAbstractItemDelegate(model), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        const auto& theme = colours();
        if (option.state.testFlag(QStyle::State_Selected)) {
            painter->fillRect(option.rect, theme.wash(Tone::accent, 0.18));
        }
        auto area = option.rect.adjusted(cellPadding, 0, -cellPadding, 0);
        if (lookOf(*model_, index.column()) == Column::Look::sparkline) {
            paintSparkline(*painter, area.adjusted(0, 4, 0, -4), index.data().toString());
            return;
        }
        const bool numeric = model_->valueAt(index).number().has_value();
        if (const auto tone = toneOf(model_->valueAt(index)); tone != Tone::plain) {
            plots::drawMark(*painter, QPointF(area.left() + 4, area.center().y() + 1), 8, tone,
                            theme.of(tone));
            area.setLeft(area.left() + markRoom);
        }
        const auto& text = laidOut(index, option, area.width());
        const auto spare = QSizeF(area.size()) - text.size();
        painter->setFont(option.font);
        painter->setPen(theme.ink);
        painter->drawStaticText(
            area.topLeft() + QPointF(numeric ? spare.width() : 0, std::round(spare.height() / 2)), text);
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const int mark = toneOf(model_->valueAt(index)) != Tone::plain ? markRoom : 0;
        return {option.fontMetrics.horizontalAdvance(index.data().toString()) + (2 * cellPadding) + mark + 2,
                22};
    }

private:
    /// Caches laid-out text: shaping is most of a cell's cost, and most texts stay the same during a drag.
    const QStaticText& laidOut(const QModelIndex& index, const QStyleOptionViewItem& option,
                               int width) const {
        constexpr std::size_t mostKept = 2'000;
        if (texts_.size() >= mostKept) {
            texts_.clear();
        }
        const auto text = index.data().toString().replace('\n', ' ');
        const auto elision = index.column() == 0 ? Qt::ElideMiddle : Qt::ElideRight;
        const auto [entry, isNew] = texts_.try_emplace({width, elision, text});
        if (isNew) {
            entry->second.setTextFormat(Qt::PlainText);
            entry->second.setText(option.fontMetrics.elidedText(text, elision, width));
            entry->second.prepare({}, option.font);
        }
        return entry->second;
    }

    TableModel* model_;
    mutable std::map<std::tuple<int, Qt::TextElideMode, QString>, QStaticText> texts_;
};

QTableView* makeGrid(TableModel* model) {
    auto* grid = new QTableView;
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
      title_(plainLabel({}, "heading")), count_(plainLabel({}, "soft")), filter_(new QLineEdit) {
    setProperty("card", true);
    filter_->setPlaceholderText(tr("Filter"));
    filter_->setAccessibleName(tr("Filter the table"));
    filter_->setClearButtonEnabled(true);
    filter_->setFixedWidth(96);
    title_->setMinimumWidth(1);
    count_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* csv = quietButton("", tr("CSV…"), this, &TableView::saveCsv);
    csv->setToolTip(tr("Save these rows as CSV"));

    auto* header =
        nestedRow({title_, {count_, 1}, filter_, csv}, {.margins = {cellPadding, 0, 0, 0}, .spacing = 8});
    layOutColumn(this, {header, grid_}, {.margins = {4, 4, 4, 2}, .spacing = 0});

    auto* copyAction = grid_->addAction(tr("Copy"), QKeySequence::Copy, this, &TableView::copy);
    copyAction->setShortcutContext(Qt::WidgetShortcut);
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
        cycleSort(-1);
        fitColumns();
        grid_->scrollToTop();
    }
    followHighlight(false);
}

void TableView::setMatch(TableModel::Match match) {
    model_->setMatch(std::move(match));
    followHighlight(false);
}

void TableView::fitColumns() {
    constexpr int measuredRows = 80;
    QStyleOptionViewItem option;
    option.fontMetrics = grid_->fontMetrics();
    const QFontMetrics headings(fontOfSize(12, QFont::DemiBold));
    for (int column = 0; column < model_->columnCount(); ++column) {
        if (lookOf(*model_, column) != Column::Look::plain) {
            grid_->setColumnWidth(column, 72 + (2 * cellPadding));
            continue;
        }
        int width = headings.horizontalAdvance(
                        model_->headerData(column, Qt::Horizontal, Qt::DisplayRole).toString()) +
                    (2 * cellPadding) + 2;
        for (int row = 0; row < std::min(model_->rowCount(), measuredRows); ++row) {
            width =
                std::max(width, grid_->itemDelegate()->sizeHint(option, model_->index(row, column)).width());
        }
        grid_->setColumnWidth(column, std::min(width, column + 1 == model_->columnCount() ? 1600 : 240));
    }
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
    highlighted_ = std::move(refs);
    followHighlight(true);
}

void TableView::followHighlight(bool scroll) {
    showCount();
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

void TableView::saveCsv() {
    const auto name = askWhereToSave(this, tr("Save table"), "table.csv", {tr("Table (*.csv)")});
    if (!name.isEmpty()) {
        runOrShowError(this, [&] { writeFile(pathOf(name), report::toCsv(model_->arranged())); });
    }
}

} // namespace faultline::views
