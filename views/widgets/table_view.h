#pragma once

#include "views/widgets/table_model.h"

#include <QFrame>

class QLabel;
class QLineEdit;
class QTableView;

namespace faultline::views {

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
    void fitColumns();
    void followHighlight(bool scroll);
    void cycleSort(int column);
    void showCount();
    void copy();
    void saveCsv();

    TableModel* model_;
    QTableView* grid_;
    QLabel* title_;
    QLabel* count_;
    QLineEdit* filter_;
    std::vector<Ref> highlighted_;
    std::optional<std::pair<int, Qt::SortOrder>> sort_;
    bool following_ = false;
};

} // namespace faultline::views
