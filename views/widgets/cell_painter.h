#pragma once

#include "views/widgets/table_model.h"

#include <QAbstractItemDelegate>
#include <QStaticText>

#include <map>

namespace faultline::views {

/// Paints straight from the value. Qt's usual delegate is several times slower, which would make a drag lag.
class CellPainter : public QAbstractItemDelegate {
public:
    static constexpr int padding = 6;

    explicit CellPainter(TableModel* model) : QAbstractItemDelegate(model), model_(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

private:
    const QStaticText& laidOut(const QModelIndex& index, const QStyleOptionViewItem& option, int width) const;

    TableModel* model_;
    /// Shaping is most of a cell's cost, and most texts stay the same during a drag.
    mutable std::map<std::tuple<int, Qt::TextElideMode, QString>, QStaticText> texts_;
};

} // namespace faultline::views
