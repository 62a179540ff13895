#pragma once

#include "views/widgets/table_model.h"

class QTableView;

namespace faultline::views {

/// Keeps a table's columns as wide as the cells that come on screen. One that the user has resized is left
/// alone.
class ColumnFitter : public QObject {
public:
    ColumnFitter(QTableView& grid, TableModel& model);

    /// Call it after each change of the rows. Columns only grow, so that they keep still during a drag.
    void fit();
    /// The next fit() starts from the headings.
    void forget() { widths_.clear(); }

private:
    void widen(int firstRow, int rows);

    QTableView* grid_;
    TableModel* model_;
    /// As they were last set here.
    std::vector<int> widths_;
};

} // namespace faultline::views
