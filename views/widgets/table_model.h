#pragma once

#include "core/present/table.h"

#include <QAbstractTableModel>

#include <unordered_map>

namespace faultline::views {

/// A Table as a Qt model, with sorting and filtering. Only the cells on screen are computed.
class TableModel : public QAbstractTableModel {
    Q_OBJECT

public:
    /// Keeps the rows whose cell under `columnKey` has one of `values`. An empty key keeps all.
    struct Match {
        std::string columnKey;
        std::vector<std::string> values;
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// True if the columns differ from the last table's.
    bool setTable(Table table);
    void setFilter(const QString& text);
    void setMatch(Match match);

    /// The rows that pass the filters, in their sorted order, with every column.
    Table arranged() const;
    const Table& shown() const { return shown_; }
    const Column& columnAt(int column) const { return shown_.columns.at(static_cast<std::size_t>(column)); }
    const Value& valueAt(const QModelIndex& index) const;
    /// Empty unless the cell is one host and nothing else.
    std::string hostAt(const QModelIndex& index) const;
    /// The row of the Table that a row of the view shows.
    std::size_t sourceRow(int row) const {
        return rows_ ? (*rows_)[static_cast<std::size_t>(row)] : static_cast<std::size_t>(row);
    }
    Ref refAt(int row) const { return table_.ref ? table_.ref(sourceRow(row)) : Ref(); }
    /// The view's row for `ref`; -1 if there is none.
    int rowOf(Ref ref) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    /// Column -1 restores the table's own order.
    void sort(int column, Qt::SortOrder order) override;

private:
    using Rows = std::optional<std::vector<std::size_t>>;
    Rows arrange(const Table& table, const Table& shown) const;

    Table table_;
    Table shown_;
    /// Absent for all rows in their own order.
    Rows rows_;
    std::string filter_;
    Match match_;
    std::string sortKey_;
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
    mutable std::unordered_map<std::size_t, Value> cells_;
};

} // namespace faultline::views
