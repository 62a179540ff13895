#include "views/widgets/table_model.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/present/jargon.h"
#include "views/plots/qt_text.h"

#include <algorithm>

namespace faultline::views {
namespace {

constexpr std::size_t cachedCells = 20'000;
constexpr std::size_t longestShownText = 2000;

const Column* findColumn(const Table& table, std::string_view key) {
    const auto found = std::ranges::find(table.columns, key, &Column::key);
    return found == table.columns.end() ? nullptr : &*found;
}

/// Numbers by value and names in natural order, with empty cells last either way.
void sortRows(std::vector<std::size_t>& rows, const Column& column, bool descending) {
    struct Key {
        std::optional<double> number;
        std::string text;
        std::size_t row;

        bool empty() const { return !number && text.empty(); }
    };
    auto keys = mapped(rows, [&](std::size_t row) {
        const auto value = column.cell(row);
        return Key{value.number(), value.number() ? "" : value.text(), row};
    });
    const auto less = [](const Key& a, const Key& b) {
        return a.number != b.number ? a.number < b.number : naturalLess(a.text, b.text);
    };
    std::ranges::stable_sort(keys, [&](const Key& a, const Key& b) {
        return a.empty() || b.empty() ? !a.empty() : (descending ? less(b, a) : less(a, b));
    });
    std::ranges::transform(keys, rows.begin(), &Key::row);
}

} // namespace

TableModel::Rows TableModel::arrange(const Table& table, const Table& shown) const {
    const auto* matched = findColumn(table, match_.columnKey);
    const auto* sorted = findColumn(shown, sortKey_);
    if (matched == nullptr && sorted == nullptr && filter_.empty()) {
        return std::nullopt;
    }
    auto rows = indexesWhere(table.rows, [&](std::size_t row) {
        const auto holdsText = [&](const Column& column) {
            return contains(lower(column.cell(row).text(column.decimals)), filter_);
        };
        return (matched == nullptr || std::ranges::count(match_.values, matched->cell(row).text()) > 0) &&
               (filter_.empty() || std::ranges::any_of(shown.columns, holdsText));
    });
    if (sorted != nullptr) {
        sortRows(rows, *sorted, sortOrder_ == Qt::DescendingOrder);
    }
    return rows;
}

bool TableModel::setTable(Table table) {
    auto shown = table.shownTo(Audience::people);
    auto rows = arrange(table, shown);
    const bool newColumns =
        !std::ranges::equal(shown.columns, shown_.columns, {}, &Column::title, &Column::title);
    // The model is reset only if its shape changes, so that the view keeps its place during a drag.
    const bool newShape = newColumns || std::cmp_not_equal(rows ? rows->size() : table.rows, rowCount());
    if (newShape) {
        beginResetModel();
    }
    table_ = std::move(table);
    shown_ = std::move(shown);
    rows_ = std::move(rows);
    cells_.clear();
    if (newShape) {
        endResetModel();
    } else if (rowCount() > 0 && columnCount() > 0) {
        emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));
    }
    return newColumns;
}

void TableModel::setFilter(const QString& text) {
    filter_ = lower(text.trimmed().toStdString());
    setTable(table_);
}

void TableModel::setMatch(Match match) {
    match_ = std::move(match);
    setTable(table_);
}

void TableModel::sort(int column, Qt::SortOrder order) {
    sortKey_ =
        column >= 0 && column < columnCount() ? shown_.columns[static_cast<std::size_t>(column)].key : "";
    sortOrder_ = order;
    setTable(table_);
}

Table TableModel::arranged() const {
    return rows_ ? table_.pick(*rows_) : table_;
}

int TableModel::rowOf(Ref ref) const {
    for (int row = 0, count = ref && table_.ref ? rowCount() : 0; row < count; ++row) {
        if (refAt(row) == ref) {
            return row;
        }
    }
    return -1;
}

int TableModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_ ? rows_->size() : table_.rows);
}

int TableModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(shown_.columns.size());
}

const Value& TableModel::valueAt(const QModelIndex& index) const {
    if (cells_.size() > cachedCells) {
        cells_.clear();
    }
    const auto row = sourceRow(index.row());
    const auto column = static_cast<std::size_t>(index.column());
    const auto [cell, added] = cells_.try_emplace((row * shown_.columns.size()) + column);
    if (added) {
        try {
            cell->second = shown_.columns[column].cell(row);
        } catch (const std::exception& error) {
            // A cell may read the case, and nothing can be thrown through Qt's painting.
            cell->second = error.what();
        }
    }
    return cell->second;
}

std::string TableModel::hostAt(const QModelIndex& index) const {
    const auto* phrase = valueAt(index).as<Phrase>();
    return phrase != nullptr && phrase->spans().size() == 1 && phrase->spans()[0].isHost ? phrase->text()
                                                                                         : "";
}

QVariant TableModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || role != Qt::DisplayRole) {
        return {};
    }
    return qs(shortened(valueAt(index).text(columnAt(index.column()).decimals), longestShownText));
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount()) {
        return {};
    }
    const auto& column = shown_.columns[static_cast<std::size_t>(section)];
    switch (role) {
    case Qt::DisplayRole: return qs(column.title);
    case Qt::ToolTipRole: return plainTooltip(withMeanings(column.help, column.title));
    case Qt::TextAlignmentRole: {
        bool numeric = false;
        for (int row = 0; row < std::min(rowCount(), 8); ++row) {
            numeric = numeric || valueAt(index(row, section)).number();
        }
        return static_cast<int>(Qt::AlignVCenter | (numeric ? Qt::AlignRight : Qt::AlignLeft));
    }
    default: return {};
    }
}

} // namespace faultline::views
