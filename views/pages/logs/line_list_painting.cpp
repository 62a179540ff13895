#include "core/base/time_display.h"
#include "views/pages/logs/line_list.h"
#include "views/plots/qt_text.h"
#include "views/widgets/theme.h"

#include <QtWidgets>

namespace faultline::views {
namespace {

constexpr int lineHeight = 17;
constexpr int headingHeight = 20;
constexpr int gutter = 14;
constexpr int timeCharacters = 24;
constexpr int severityCharacters = 11;

} // namespace

std::size_t LineList::rowsOnScreen() const {
    return static_cast<std::size_t>(std::max((viewport()->height() - headingHeight) / lineHeight, 1));
}

std::size_t LineList::placeAt(int y) const {
    return y < headingHeight ? top() - std::min<std::size_t>(top(), 1)
                             : top() + static_cast<std::size_t>((y - headingHeight) / lineHeight);
}

QPoint LineList::positionOf(std::size_t place) const {
    return {viewport()->width() / 2,
            headingHeight + (static_cast<int>(place - top()) * lineHeight) + (lineHeight / 2)};
}

QString LineList::timeHeadingHere() const {
    const auto time = top() < count() ? log_->time((*rows_)[top()]) : std::nullopt;
    return time ? qs(displayZoneAt(*time).format("Time (%Z)", *time)) : tr("Time");
}

void LineList::paintEvent(QPaintEvent* /*event*/) {
    const auto& theme = colours();
    QPainter painter(viewport());
    painter.fillRect(viewport()->rect(), theme.surface);
    const int character = fontMetrics().horizontalAdvance('0');
    const int left = gutter - horizontalScrollBar()->value();

    painter.setFont(fontOfSize(12, QFont::DemiBold));
    painter.setPen(theme.soft);
    int x = left;
    for (const auto& [heading, width] : {std::pair(timeHeadingHere(), timeCharacters * character),
                                         {tr("Node"), nodeWidth_},
                                         {tr("Severity"), severityCharacters * character},
                                         {wholeLines_ ? tr("Line") : tr("Message"), 200}}) {
        painter.drawText(QRect(x, 0, width, headingHeight), Qt::AlignVCenter, heading);
        x += width;
    }
    painter.fillRect(0, headingHeight - 1, viewport()->width(), 1, theme.rule);
    if (count() == 0) {
        painter.setFont(fontOfSize(12));
        painter.drawText(
            viewport()->rect(), Qt::AlignCenter,
            tr("No line passes the filters. The chips at the foot of the window take them off."));
        return;
    }

    painter.setFont(font());
    const int widestBefore = widestLine_;
    QRect area(left, headingHeight, viewport()->width() - left, lineHeight);
    for (const auto row : fetch()) {
        if (current_ && row >= std::min(anchor_, *current_) && row <= std::max(anchor_, *current_)) {
            painter.fillRect(area.adjusted(-gutter, 0, 0, 0),
                             theme.wash(Tone::accent, hasFocus() ? 0.22 : 0.14));
        }
        paintRow(painter, area, row);
        area.translate(0, lineHeight);
    }
    if (widestLine_ != widestBefore) {
        fitScrollBars();
    }
}

void LineList::paintRow(QPainter& painter, const QRect& area, LogRow row) {
    const auto& theme = colours();
    const auto metrics = fontMetrics();
    const int character = metrics.horizontalAdvance('0');
    const int baseline = area.top() + ((lineHeight + metrics.ascent() - metrics.descent()) / 2);
    const int nodeAt = area.left() + (timeCharacters * character);
    const int severityAt = nodeAt + nodeWidth_;
    const int textAt = severityAt + (severityCharacters * character);

    if (std::ranges::count(bookmarked_, log_->evidence(row)) > 0) {
        plots::drawMark(painter, QPointF(area.left() - (gutter / 2.0), area.center().y() + 1), 9,
                        Tone::notice, theme.of(Tone::notice));
    }
    if (const auto& kind = log_->kind(row); !kind.continues) {
        const auto time = log_->time(row);
        const auto severity = termOf(kind.severity);
        painter.setPen(theme.soft);
        painter.drawText(area.left(), baseline,
                         time ? qs(displayZoneAt(*time).format("%Y-%m-%d %H:%M:%E3S", *time))
                              : tr("off the clock"));
        painter.setPen(severity.tone == Tone::plain ? theme.soft : theme.ink);
        painter.drawText(severityAt + 12, baseline, qs(severity.label));
        if (severity.tone != Tone::plain) {
            plots::drawMark(painter, QPointF(severityAt + 4, area.center().y() + 1), 8, severity.tone,
                            theme.of(severity.tone));
        }
        painter.setPen(theme.ink);
        if (const auto node = log_->node(row); node != noNode) {
            painter.drawText(nodeAt, baseline,
                             metrics.elidedText(qs(log_->snapshot->name(node)), Qt::ElideMiddle,
                                                nodeWidth_ - (character / 2)));
        }
    }

    const auto text = shownText(row);
    for (const auto& [start, length] :
         matcher_ ? matcher_->spansIn(text) : decltype(matcher_->spansIn(text))()) {
        painter.fillRect(textAt + metrics.horizontalAdvance(qs(text.substr(0, start))), area.top() + 1,
                         metrics.horizontalAdvance(qs(text.substr(start, length))), lineHeight - 2,
                         theme.wash(Tone::warning, 0.35));
    }
    const auto whole = qs(text);
    painter.setPen(theme.ink);
    // Laying out what lies past the edge would be most of the work.
    painter.drawText(textAt, baseline, whole.left(std::max((area.right() - textAt) / character, 0) + 8));
    widestLine_ = std::max(widestLine_, textAt - area.left() + (2 * gutter) +
                                            (static_cast<int>(whole.size()) * character));
}

} // namespace faultline::views
