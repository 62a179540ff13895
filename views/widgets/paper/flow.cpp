#include "views/widgets/paper/flow.h"

#include "views/widgets/theme.h"

#include <QPainter>
#include <QPainterPath>
#include <QTextLayout>

namespace faultline::views {

Flow::Type::Type(int pixels, QColor ink, QFont::Weight weight, bool fixedWidth)
    : font(fixedWidth ? monospaceFont() : fontOfSize(pixels, weight)), colour(ink),
      lineHeight(pixels * 1.42) {
    font.setPixelSize(pixels);
    // Hinted letters have other widths on screen than in a PDF.
    font.setHintingPreference(QFont::PreferNoHinting);
    // A font's other forms of - : and ( beside digits have no text in a PDF, so a search would miss c196-91.
    font.setStyleStrategy(QFont::PreferNoShaping);
}

QStringList Flow::Type::wrap(const QString& text, double room) const {
    QStringList lines;
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setUseDesignMetrics(true);
    for (const auto& part : text.split('\n')) {
        QTextLayout layout(part, font);
        layout.setTextOption(option);
        layout.beginLayout();
        for (auto line = layout.createLine(); line.isValid(); line = layout.createLine()) {
            line.setLineWidth(room);
            lines << part.mid(line.textStart(), line.textLength());
        }
        layout.endLayout();
    }
    return lines;
}

bool Flow::need(double height) {
    const bool full = y_ + height > bottom && y_ > top;
    if (full) {
        pages_.emplace_back();
        y_ = top;
    }
    return full;
}

QRectF Flow::take(double height) {
    need(height);
    y_ += height;
    return {left, y_ - height, width, height};
}

void Flow::fill(const QRectF& place, const QColor& colour) {
    put([place, colour](plots::Easel& easel) { easel.painter().fillRect(place, colour); });
}

void Flow::card(const QRectF& place, const QColor& colour) {
    put([place, colour](plots::Easel& easel) {
        QPainterPath outline;
        outline.addRoundedRect(place, 6, 6);
        easel.painter().fillPath(outline, colour);
    });
}

void Flow::mark(QPointF centre, double size, Tone tone) {
    put([=](plots::Easel& easel) {
        plots::drawMark(easel.painter(), centre, size, tone, plots::Colours::light().of(tone));
    });
}

void Flow::write(const QRectF& place, const QStringList& lines, const Type& type, Qt::Alignment side) {
    put([place, lines, type, side](plots::Easel& easel) {
        auto& painter = easel.painter();
        painter.setFont(type.font);
        painter.setPen(type.colour);
        for (QRectF strip(place.topLeft(), QSizeF(place.width(), type.lineHeight));
             const auto& line : lines) {
            painter.drawText(
                strip, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
                line);
            strip.translate(0, type.lineHeight);
        }
    });
}

void Flow::paragraph(const QString& text, const Type& type, double indent, const QColor& ground) {
    for (const auto& line : type.wrap(text, width - indent - (ground.isValid() ? indent : 0))) {
        const auto strip = take(type.lineHeight);
        if (ground.isValid()) {
            fill(strip.adjusted(0, 0, 0, 0.5), ground);
        }
        write(strip.adjusted(indent, 0, 0, 0), {line}, type);
    }
}

} // namespace faultline::views
