#include "views/widgets/cell_painter.h"

#include "core/present/jargon.h"
#include "views/plots/qt_text.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr int markRoom = 14;

Tone toneOf(const Value& value) {
    const auto* term = value.as<Term>();
    return term != nullptr ? term->tone : Tone::plain;
}

void paintSparkline(QPainter& painter, const QRect& area, const QString& bars) {
    const int step = std::max(area.width() / std::max(static_cast<int>(bars.size()), 1), 1);
    painter.fillRect(area.left(), area.bottom(), step * static_cast<int>(bars.size()), 1, colours().rule);
    for (int at = 0; at < bars.size(); ++at) {
        const int height = bars[at] == ' ' ? 0 : (bars[at].unicode() - u'▁' + 1) * area.height() / 8;
        painter.fillRect(area.left() + (at * step), area.bottom() + 1 - height, std::max(step - 1, 1), height,
                         colours().of(Tone::plain));
    }
}

} // namespace

void CellPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
    const auto& theme = colours();
    if (option.state.testFlag(QStyle::State_Selected)) {
        painter->fillRect(option.rect, theme.wash(Tone::accent, 0.18));
    }
    auto area = option.rect.adjusted(padding, 0, -padding, 0);
    if (model_->columnAt(index.column()).look == Column::Look::sparkline) {
        paintSparkline(*painter, area.adjusted(0, 4, 0, -4), index.data().toString());
        return;
    }
    const bool numeric = model_->valueAt(index).number().has_value();
    if (const auto tone = toneOf(model_->valueAt(index)); tone != Tone::plain) {
        plots::drawMark(*painter, QPointF(area.left() + 4, area.center().y() + 1), 8, tone, theme.of(tone));
        area.setLeft(area.left() + markRoom);
    }
    const auto& text = laidOut(index, option, area.width());
    const auto spare = QSizeF(area.size()) - text.size();
    painter->setFont(option.font);
    painter->setPen(theme.ink);
    painter->drawStaticText(
        area.topLeft() + QPointF(numeric ? spare.width() : 0, std::round(spare.height() / 2)), text);
}

QSize CellPainter::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const int mark = toneOf(model_->valueAt(index)) != Tone::plain ? markRoom : 0;
    return {static_cast<int>(laidOut(index, option, INT_MAX).size().width()) + (2 * padding) + mark + 3, 22};
}

bool CellPainter::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                            const QModelIndex& index) {
    if (!index.isValid()) {
        return false;
    }
    const auto text = index.data().toString().toStdString();
    const bool isCut = option.rect.left() + sizeHint(option, index).width() - 3 >
                       std::min(option.rect.right() + 1, view->viewport()->width());
    QToolTip::showText(event->globalPos(), plainTooltip(withMeanings(isCut ? text : "", text)), view);
    return true;
}

const QStaticText& CellPainter::laidOut(const QModelIndex& index, const QStyleOptionViewItem& option,
                                        int width) const {
    constexpr std::size_t mostKept = 4'000;
    if (texts_.size() >= mostKept) {
        texts_.clear();
    }
    const auto text = index.data().toString().replace('\n', ' ');
    // Names differ most at their ends.
    const auto elision =
        model_->hostAt(index).empty() && index.column() > 0 ? Qt::ElideRight : Qt::ElideMiddle;
    const auto [entry, isNew] = texts_.try_emplace({width, elision, text});
    if (isNew) {
        entry->second.setTextFormat(Qt::PlainText);
        entry->second.setText(width == INT_MAX ? text : option.fontMetrics.elidedText(text, elision, width));
        entry->second.prepare({}, option.font);
    }
    return entry->second;
}

} // namespace faultline::views
