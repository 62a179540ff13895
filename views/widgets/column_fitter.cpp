#include "views/widgets/column_fitter.h"

#include "views/widgets/cell_painter.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

ColumnFitter::ColumnFitter(QTableView& grid, TableModel& model)
    : QObject(&grid), grid_(&grid), model_(&model) {
    connect(grid.verticalScrollBar(), &QScrollBar::valueChanged, this, &ColumnFitter::fit);
    connect(grid.verticalScrollBar(), &QScrollBar::rangeChanged, this, &ColumnFitter::fit);
}

void ColumnFitter::fit() {
    constexpr int firstMeasuredRows = 80;
    constexpr int widthOfPicture = 72;
    if (std::cmp_not_equal(widths_.size(), model_->columnCount())) {
        widths_.clear();
        const QFontMetrics headings(fontOfSize(12, QFont::DemiBold));
        for (int column = 0; column < model_->columnCount(); ++column) {
            const auto& described = model_->columnAt(column);
            widths_.push_back((described.look == Column::Look::plain
                                   ? headings.horizontalAdvance(QString::fromStdString(described.title)) + 2
                                   : widthOfPicture) +
                              (2 * CellPainter::padding));
        }
        for (int column = 0; std::cmp_less(column, widths_.size()); ++column) {
            grid_->setColumnWidth(column, widths_[column]);
        }
        widen(0, firstMeasuredRows);
    }
    widen(std::max(grid_->rowAt(0), 0),
          (grid_->viewport()->height() / grid_->verticalHeader()->defaultSectionSize()) + 1);
}

void ColumnFitter::widen(int firstRow, int rows) {
    // A name must show whole, as a GPU's UUID does in this much. A sentence can be cut, unless nothing
    // follows it.
    constexpr int mostForName = 440;
    constexpr int mostForText = 280;
    constexpr int mostForLast = 1600;
    QStyleOptionViewItem option;
    option.font = grid_->font();
    option.fontMetrics = grid_->fontMetrics();
    for (int column = 0; std::cmp_less(column, widths_.size()); ++column) {
        const bool isLast = column + 1 == model_->columnCount();
        auto& width = widths_[column];
        if (model_->columnAt(column).look != Column::Look::plain ||
            (!isLast && grid_->columnWidth(column) != width)) {
            continue;
        }
        const int before = width;
        for (int row = firstRow; row < std::min(model_->rowCount(), firstRow + rows); ++row) {
            const auto index = model_->index(row, column);
            const int most =
                isLast ? mostForLast
                       : (column == 0 || !model_->hostAt(index).empty() ? mostForName : mostForText);
            width = std::max(width, std::min(grid_->itemDelegate()->sizeHint(option, index).width(), most));
        }
        if (width != before) {
            grid_->setColumnWidth(column, width);
        }
    }
}

} // namespace faultline::views
