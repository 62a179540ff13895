#include "views/widgets/column_fitter.h"

#include "core/base/ranges.h"
#include "views/plots/qt_text.h"
#include "views/widgets/cell_painter.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {

ColumnFitter::ColumnFitter(QTableView& grid, TableModel& model)
    : QObject(&grid), grid_(&grid), model_(&model) {
    connect(grid.verticalScrollBar(), &QScrollBar::valueChanged, this, &ColumnFitter::fit);
    // Not the viewport, which is resized when these widths bring or remove a scroll bar.
    grid.installEventFilter(this);
}

bool ColumnFitter::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::Resize) {
        fit();
    }
    return false;
}

void ColumnFitter::fit() {
    constexpr int firstMeasuredRows = 80;
    constexpr int widthOfPicture = 72;
    if (std::cmp_not_equal(widths_.size(), model_->columnCount())) {
        const QFontMetrics headings(fontOfSize(12, QFont::DemiBold));
        widths_ = mapped(model_->shown().columns, [&](const Column& column) {
            const int width = std::max((column.look == Column::Look::plain
                                            ? headings.horizontalAdvance(qs(column.title)) + 2
                                            : widthOfPicture) +
                                           (2 * CellPainter::padding),
                                       grid_->horizontalHeader()->minimumSectionSize());
            return Width{width, width};
        });
        measure(0, firstMeasuredRows);
    }
    measure(std::max(grid_->rowAt(0), 0), grid_->height() / grid_->verticalHeader()->defaultSectionSize());
    apply();
}

void ColumnFitter::measure(int firstRow, int rows) {
    // A name must show whole, as a GPU's UUID does in this much. A sentence can be cut, unless nothing
    // follows it.
    constexpr int mostForName = 440;
    constexpr int mostForText = 260;
    constexpr int mostForLast = 1600;
    QStyleOptionViewItem option;
    option.font = grid_->font();
    option.fontMetrics = grid_->fontMetrics();
    for (int column = 0; std::cmp_less(column, widths_.size()); ++column) {
        const bool isPlain = model_->columnAt(column).look == Column::Look::plain;
        auto& width = widths_[column];
        for (int row = firstRow; isPlain && row < std::min(model_->rowCount(), firstRow + rows); ++row) {
            const auto index = model_->index(row, column);
            const int most =
                column + 1 == model_->columnCount()
                    ? mostForLast
                    : (column == 0 || !model_->hostAt(index).empty() ? mostForName : mostForText);
            const int wanted = grid_->itemDelegate()->sizeHint(option, index).width();
            width.whole = std::max(width.whole, wanted);
            width.least = std::max(width.least, std::min(wanted, most));
        }
    }
}

void ColumnFitter::apply() {
    int spare = std::max(
        grid_->width() - grid_->verticalScrollBar()->sizeHint().width() - sumOf(widths_, &Width::least), 0);
    for (int column = 0; std::cmp_less(column, widths_.size()); ++column) {
        auto& width = widths_[column];
        const int extra = std::min(spare, width.whole - width.least);
        spare -= extra;
        // The last column is stretched, so its width says nothing of the user.
        const bool isUsers =
            width.set > 0 && column + 1 < model_->columnCount() && grid_->columnWidth(column) != width.set;
        if (!isUsers && std::exchange(width.set, width.least + extra) != width.least + extra) {
            grid_->setColumnWidth(column, width.set);
        }
    }
}

} // namespace faultline::views
