#include "views/plots/header.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "views/plots/qt_text.h"
#include "views/plots/time_marks.h"

#include <QFontMetrics>
#include <QPainter>

namespace faultline::plots {

QFont sized(QFont font, int pixels, QFont::Weight weight) {
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

Header::Header(const Figure& figure, std::span<const AxisFlag> flags, const QFont& font, QRect firstRow)
    : font_(font), titleRow_(firstRow), bottom_(firstRow.bottom()) {
    constexpr int rowHeight = 15;
    const QFontMetrics large(sized(font, 12, QFont::DemiBold));
    title_ = large.elidedText(qs(figure.title), Qt::ElideRight, firstRow.width());
    titleIsCut_ = title_ != qs(figure.title);
    if (!figure.absence.empty()) {
        return;
    }
    entries_ =
        mapped(figure.legend, [](const LegendEntry& entry) { return Entry{qs(entry.label), entry.tone}; });
    for (const auto kind : {AxisFlag::Kind::note, AxisFlag::Kind::incident, AxisFlag::Kind::fault}) {
        if (const auto first = std::ranges::find(flags, kind, &AxisFlag::kind); first != flags.end()) {
            entries_.push_back({qs(lower(termOf(kind).label)), first->tone, kind});
        }
    }
    const QFontMetrics small(sized(font, 10));
    for (auto& entry : entries_) {
        entry.place.setSize({small.horizontalAdvance(entry.label) + (entry.flag ? 24 : 21), rowHeight});
    }
    const int total = sumOf(entries_, [](const Entry& entry) { return entry.place.width(); }) - 8;
    const bool beside = total + 12 + large.horizontalAdvance(title_) <= firstRow.width();
    QPoint at = beside ? QPoint(firstRow.right() - total, firstRow.center().y() - 7)
                       : QPoint(firstRow.left(), firstRow.bottom() - 4);
    for (auto& entry : entries_) {
        if (!beside && at.x() > firstRow.left() && at.x() + entry.place.width() - 20 > firstRow.right()) {
            at = {firstRow.left(), at.y() + rowHeight};
        }
        entry.place.moveTopLeft(at);
        at.rx() += entry.place.width();
        bottom_ = beside ? bottom_ : entry.place.bottom() + 3;
    }
}

void Header::draw(QPainter& painter, const Colours& colours) const {
    painter.setFont(sized(font_, 12, QFont::DemiBold));
    painter.setPen(colours.ink);
    painter.drawText(titleRow_, Qt::AlignVCenter, title_);
    painter.setFont(sized(font_, 10));
    painter.setPen(colours.soft);
    for (const auto& [label, tone, flag, place] : entries_) {
        const QPointF mark(place.left() + 4.5, place.center().y() + 0.5);
        if (flag) {
            drawFlag(painter, mark, *flag, colours.of(tone), colours);
        } else {
            drawMark(painter, mark, 8, tone, colours.of(tone));
        }
        painter.drawText(place.adjusted(flag ? 14 : 12, 0, 0, 0), Qt::AlignVCenter, label);
    }
}

} // namespace faultline::plots
