#pragma once

#include "views/widgets/table_model.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QTableView;

namespace faultline::views {

class ColumnFitter;

/// A Table on screen. It sorts, filters, copies and saves as CSV.
class TableView : public QFrame {
    Q_OBJECT

public:
    explicit TableView(QWidget* parent = nullptr);

    void setTable(Table table);
    void setMatch(TableModel::Match match);
    /// Selects the row of the first of these that has one.
    void setHighlighted(std::vector<Ref> refs);
    void showRow(std::size_t row);
    /// Selects rows without scrolling, for a table whose rows have no Ref.
    void selectWhere(const std::function<bool(std::size_t row)>& isWanted);
    void addFooter(QLayout* footer);
    /// The next table is of other data, so its columns may be narrower.
    void forgetWidths();
    /// For "Copy as hostlist". A row that gives none counts as its first cell that is a host.
    void setHostsOfRow(std::function<std::vector<std::string>(std::size_t row)> hosts) {
        hostsOfRow_ = std::move(hosts);
    }

    TableModel& model() { return *model_; }
    QTableView& grid() { return *grid_; }

signals:
    void picked(faultline::Ref ref);
    /// Emitted for a double click or Enter. `row` is a row of the Table, not of the view.
    void opened(std::size_t row);
    void clicked(std::size_t row, int column);
    /// The user has selected other rows.
    void chosen(const std::vector<std::size_t>& rows);

private:
    void followHighlight(bool scroll);
    void cycleSort(int column);
    void showCount();
    void copy();
    void copyHostlist();
    void saveCsv();

    TableModel* model_;
    QTableView* grid_;
    ColumnFitter* fitter_;
    QLabel* title_;
    QLabel* count_;
    QLineEdit* filter_;
    std::vector<Ref> highlighted_;
    std::optional<std::pair<int, Qt::SortOrder>> sort_;
    std::function<std::vector<std::string>(std::size_t)> hostsOfRow_;
    bool following_ = false;
    bool widthsAreStale_ = false;
};

} // namespace faultline::views
