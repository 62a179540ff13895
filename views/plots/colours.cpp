#include "views/plots/colours.h"

#include <QPainter>
#include <QPalette>

namespace faultline::plots {

QColor Colours::wash(Tone tone, double strength) const {
    const auto mix = [&](float from, float to) {
        return from + ((to - from) * static_cast<float>(strength));
    };
    const auto colour = of(tone);
    return QColor::fromRgbF(mix(surface.redF(), colour.redF()), mix(surface.greenF(), colour.greenF()),
                            mix(surface.blueF(), colour.blueF()));
}

const Colours& Colours::light() {
    static const Colours colours{0xF3F5F8,
                                 0xFFFFFF,
                                 0xDDE2EA,
                                 0x1C2330,
                                 0x5D6879,
                                 {0x6B7686, 0x3F8FC4, 0x8059C9, 0xE0940A, 0xCF3B1E, 0x97A0AE, 0x1F62C4,
                                  0x00876C, 0xD965A8, 0x5C3D1E, 0x8C9A00}};
    return colours;
}

const Colours& Colours::dark() {
    static const Colours colours{0x14181F,
                                 0x1D232D,
                                 0x323B49,
                                 0xE4E8EF,
                                 0x9AA5B6,
                                 {0x9AA5B6, 0x56A5D9, 0xB094F0, 0xF2B13A, 0xF7644A, 0x717C8D, 0x4C8DF0,
                                  0x2FC4A0, 0xF08CC6, 0xE8D8C0, 0xA9B82A}};
    return colours;
}

const Colours& Colours::of(const QPalette& palette) {
    return palette.color(QPalette::Window).lightness() < 128 ? dark() : light();
}

void drawMark(QPainter& painter, QPointF centre, double size, Tone tone, const QColor& colour) {
    const double r = size / 2;
    const auto polygon = [&](std::initializer_list<QPointF> corners) {
        painter.drawPolygon(QPolygonF(corners).translated(centre));
    };
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    switch (tone) {
    case Tone::bad:
        painter.setPen(QPen(colour, size * 0.28, Qt::SolidLine, Qt::RoundCap));
        painter.drawLine(centre + (QPointF(-r, -r) * 0.78), centre + (QPointF(r, r) * 0.78));
        painter.drawLine(centre + (QPointF(-r, r) * 0.78), centre + (QPointF(r, -r) * 0.78));
        break;
    case Tone::warning: polygon({{0, -r}, {r * 1.1, r * 0.9}, {-r * 1.1, r * 0.9}}); break;
    case Tone::notice: polygon({{0, -r}, {r, 0}, {0, r}, {-r, 0}}); break;
    case Tone::firstClass:
        painter.drawRect(QRectF(centre - QPointF(r, r) * 0.8, QSizeF(size, size) * 0.8));
        break;
    case Tone::secondClass: polygon({{0, r}, {r * 1.1, -r * 0.9}, {-r * 1.1, -r * 0.9}}); break;
    case Tone::thirdClass:
        painter.setPen(QPen(colour, size * 0.3, Qt::SolidLine, Qt::FlatCap));
        painter.drawLine(centre - QPointF(r, 0), centre + QPointF(r, 0));
        painter.drawLine(centre - QPointF(0, r), centre + QPointF(0, r));
        break;
    case Tone::fourthClass: polygon({{-r, -r}, {r, -r}, {-r, r}, {r, r}}); break;
    case Tone::unknown:
        painter.setPen(QPen(colour, 1.3));
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(centre, r * 0.8, r * 0.8);
        break;
    default: painter.drawEllipse(centre, r * 0.8, r * 0.8);
    }
    painter.restore();
}

} // namespace faultline::plots
