#include "views/plots/time_marks.h"

#include "core/base/ranges.h"
#include "core/base/time_display.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

constexpr double flagSize = 11;

/// A flag stays at the left edge for as long as its period is on show.
std::optional<QPointF> centreOf(const AxisFlag& flag, const QCPAxis& axis) {
    const auto range = axis.range();
    if (secondsOf(flag.period.end) < range.lower || secondsOf(flag.period.start) > range.upper) {
        return std::nullopt;
    }
    return QPointF(std::round(axis.coordToPixel(std::max(secondsOf(flag.period.start), range.lower))) + 0.5,
                   axis.axisRect()->bottom() + 2 + (flagSize / 2));
}

} // namespace

Term termOf(AxisFlag::Kind kind) {
    static constexpr auto terms = std::to_array<Term>(
        {{"N", "Note", Tone::accent}, {"I", "Incident", Tone::notice}, {"F", "Fault", Tone::bad}});
    return terms.at(indexOf(kind));
}

void drawFlag(QPainter& painter, QPointF centre, AxisFlag::Kind kind, const QColor& colour,
              const Colours& colours) {
    const QRectF box(centre - (QPointF(flagSize, flagSize) / 2), QSizeF(flagSize, flagSize));
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawRoundedRect(box, 2.5, 2.5);
    auto font = painter.font();
    font.setPixelSize(9);
    font.setBold(true);
    painter.setFont(font);
    painter.setPen(colours.surface);
    painter.drawText(box, Qt::AlignCenter, qs(termOf(kind).key));
    painter.restore();
}

void drawFlags(QPainter& painter, const QCPAxis& axis, std::span<const AxisFlag> flags,
               const Colours& colours) {
    std::vector<std::pair<const AxisFlag*, QPointF>> drawn;
    for (const auto& flag : flags) {
        const auto centre = centreOf(flag, axis);
        if (centre && std::ranges::none_of(drawn, [&](const auto& other) {
                return std::abs(other.second.x() - centre->x()) <= flagSize;
            })) {
            const double end = axis.coordToPixel(std::min(secondsOf(flag.period.end), axis.range().upper));
            painter.fillRect(QRectF(*centre - QPointF(0, 1.5), QPointF(end, centre->y() + 1.5)),
                             colours.wash(flag.tone, 0.5));
            drawn.emplace_back(&flag, *centre);
        }
    }
    for (const auto& [flag, centre] : drawn) {
        drawFlag(painter, centre, flag->kind, colours.of(flag->tone), colours);
    }
}

std::vector<std::size_t> flagsAt(QPoint position, const QCPAxis& axis, std::span<const AxisFlag> flags) {
    return indexesWhere(flags.size(), [&](std::size_t at) {
        const auto centre = centreOf(flags[at], axis);
        return centre && std::abs(centre->x() - position.x()) <= (flagSize / 2) + 1 &&
               std::abs(centre->y() - position.y()) <= flagSize / 2;
    });
}

void drawCrosshair(QPainter& painter, const QCPAxis& axis, Time time, const Colours& colours) {
    if (!axis.range().contains(secondsOf(time))) {
        return;
    }
    const auto area = axis.axisRect()->rect();
    const auto x = static_cast<int>(std::lround(axis.coordToPixel(secondsOf(time))));
    auto line = colours.ink;
    line.setAlpha(130);
    painter.fillRect(x, area.top(), 1, area.height(), line);

    const double seconds = axis.range().size();
    const auto text =
        qs(displayDateAnd(seconds > 50'000 ? "%H:%M" : (seconds > 300 ? "%H:%M:%S" : "%H:%M:%E3S"), time));
    painter.setFont(axis.tickLabelFont());
    const int width = painter.fontMetrics().horizontalAdvance(text) + 10;
    const QRect tag(std::max(0, std::min(x - (width / 2), axis.parentPlot()->width() - width)),
                    area.bottom() + axis.tickLabelPadding() + 3, width, 14);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours.ink);
    painter.drawRoundedRect(tag, 3, 3);
    painter.setPen(colours.surface);
    painter.drawText(tag, Qt::AlignCenter, text);
}

} // namespace faultline::plots
