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

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Width {
        /// What it gets in any case. Its sentences may be cut.
        int least = 0;
        /// What shows all its cells whole.
        int whole = 0;
        /// As it was last set here; 0 before that.
        int set = 0;
    };

    void measure(int firstRow, int rows);
    void apply();

    QTableView* grid_;
    TableModel* model_;
    std::vector<Width> widths_;
};

} // namespace faultline::views
