#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

#include <algorithm>

namespace faultline::plots {
namespace {

constexpr double reach = 6;
constexpr double rugHeight = 6;

double markSize(Tone tone, std::size_t points) {
    return tone == Tone::bad || tone == Tone::warning || points < 60 ? 8 : 5.5;
}

/// A cached picture of a mark. Copying it is many times faster than filling an antialiased shape.
QPixmap sprite(Tone tone, double size, const QColor& colour, double pixelRatio) {
    const auto key = QString("faultline-mark-%1-%2-%3-%4")
                         .arg(static_cast<int>(tone))
                         .arg(size)
                         .arg(colour.rgba())
                         .arg(pixelRatio);
    QPixmap picture;
    if (!QPixmapCache::find(key, &picture)) {
        picture = QPixmap(QSize(12, 12) * pixelRatio);
        picture.setDevicePixelRatio(pixelRatio);
        picture.fill(Qt::transparent);
        QPainter painter(&picture);
        drawMark(painter, {6, 6}, size, tone, colour);
        painter.end();
        QPixmapCache::insert(key, picture);
    }
    return picture;
}

double distanceToSegment(QPointF point, QPointF from, QPointF to) {
    return std::sqrt(QCPVector2D(point).distanceSquaredToLine(QCPVector2D(from), QCPVector2D(to)));
}

/// Slides a label along its line until it covers no other.
QRectF freePlace(QRectF label, QPointF step, std::vector<QRectF>& taken) {
    for (std::size_t tries = 0;
         tries < 2 * taken.size() && std::ranges::any_of(
                                         taken, [&](const QRectF& other) { return other.intersects(label); });
         ++tries) {
        label.translate(step);
    }
    return taken.emplace_back(label);
}

/// Points, bars and lines between two axes, and the guides across them.
class ChartDrawing : public Drawing {
public:
    ChartDrawing(const Chart& chart, QCPAxis& x, QCPAxis& y) : chart_(&chart), x_(&x), y_(&y) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        painter.save();
        painter.setClipRect(area);
        for (const auto& series : chart_->series) {
            auto colour = look.colours->of(series.tone);
            switch (series.style) {
            case Series::Style::points: drawPoints(painter, area, series, colour); break;
            case Series::Style::rug: drawRug(painter, area, series, colour.darker(135)); break;
            case Series::Style::line:
                colour.setAlpha(series.tone == Tone::good && chart_->series.size() > 8 ? 110 : 230);
                drawLine(painter, series, QPen(colour, 1));
                break;
            case Series::Style::band: drawBand(painter, series, look.colours->wash(series.tone, 0.18)); break;
            case Series::Style::bars:
                colour = look.colours->wash(series.tone, series.tone == Tone::plain ? 0.55 : 1);
                for (const auto& point : series.points) {
                    painter.fillRect(barOf(series, point), colour);
                }
                break;
            }
        }
        drawGuides(painter, area, look);
        drawHighlights(painter, look);
        painter.restore();
    }

    std::optional<Item> itemAt(QPoint position) const override {
        std::optional<Item> nearest;
        double best = reach;
        for (const auto& series : chart_->series) {
            QPointF previous;
            for (const auto& point : series.points) {
                const auto pixel = pixelOf(series, point);
                double distance = QLineF(pixel, position).length();
                if (series.style == Series::Style::bars) {
                    distance = barOf(series, point).contains(position) ? reach / 2 : HUGE_VAL;
                } else if (series.style == Series::Style::line && &point != series.points.data()) {
                    distance = std::min(distance, distanceToSegment(position, previous, pixel) + 1);
                }
                previous = pixel;
                if (distance <= best) {
                    best = distance;
                    nearest = point.item;
                }
            }
        }
        return nearest;
    }

    /// The bars within the rectangle's x range, whatever their height.
    std::vector<Item> itemsIn(const QRect& swept) const override {
        std::vector<Item> items;
        for (const auto& series : chart_->series) {
            for (const auto& point : series.points) {
                if (const auto bar = barOf(series, point); series.style == Series::Style::bars &&
                                                           bar.right() >= swept.left() &&
                                                           bar.left() <= swept.right()) {
                    items.push_back(point.item);
                }
            }
        }
        return items;
    }

    std::optional<QPoint> positionOf(Ref ref) const override {
        for (const auto& series : chart_->series) {
            const auto found =
                std::ranges::find(series.points, ref, [](const Point& point) { return point.item.ref; });
            if (found != series.points.end() && series.style != Series::Style::bars) {
                return pixelOf(series, *found).toPoint();
            }
        }
        return std::nullopt;
    }

    const Guide* guideAt(QPoint position) const override {
        const Guide* nearest = nullptr;
        double best = reach;
        for (const auto& guide : chart_->guides) {
            const double distance =
                std::abs(pixelOf(guide) - (guide.along == Guide::Along::x ? position.x() : position.y()));
            if (!guide.handle.empty() && distance < best && x_->axisRect()->rect().contains(position)) {
                best = distance;
                nearest = &guide;
            }
        }
        return nearest;
    }

private:
    double pixelOf(const Guide& guide) const {
        return (guide.along == Guide::Along::x ? x_ : y_)->coordToPixel(guide.at);
    }

    QPointF pixelOf(const Series& series, const Point& point) const {
        return {x_->coordToPixel(point.x), series.style == Series::Style::rug
                                               ? x_->axisRect()->bottom() - (rugHeight / 2)
                                               : y_->coordToPixel(point.y)};
    }

    QRectF barOf(const Series& series, const Point& point) const {
        // Far beyond the edges, the painter's numbers would overflow.
        const auto pixel = [this](double x) {
            return std::round(std::clamp(x_->coordToPixel(x), -1e4, 2e4));
        };
        const double left = pixel(point.x - (series.barWidth / 2));
        const double right = pixel(point.x + (series.barWidth / 2));
        const double base =
            point.base > y_->range().lower ? y_->coordToPixel(point.base) : x_->axisRect()->bottom() + 1;
        return {QPointF(left, std::round(y_->coordToPixel(point.y))),
                QPointF(std::max(left + 2, right - (right - left > 3 ? 1 : 0)), std::round(base))};
    }

    void drawPoints(QCPPainter& painter, const QRect& area, const Series& series,
                    const QColor& colour) const {
        const double size = markSize(series.tone, series.points.size());
        const bool exporting = painter.modes().testFlag(QCPPainter::pmNoCaching);
        const auto picture =
            exporting ? QPixmap() : sprite(series.tone, size, colour, painter.device()->devicePixelRatioF());
        // One mark for each square of two pixels is all that can be seen.
        const int columns = (area.width() / 2) + 1;
        std::vector<bool> drawn(static_cast<std::size_t>(columns) *
                                static_cast<std::size_t>((area.height() / 2) + 1));
        for (const auto& point : series.points) {
            const auto exact = pixelOf(series, point);
            if (!QRectF(area).adjusted(0, 0, -1, -1).contains(exact)) {
                continue;
            }
            const auto pixel = exact.toPoint();
            auto seen = drawn[static_cast<std::size_t>((pixel.y() - area.top()) / 2 * columns) +
                              static_cast<std::size_t>((pixel.x() - area.left()) / 2)];
            if (seen) {
                continue;
            }
            seen = true;
            if (exporting) {
                drawMark(painter, exact, size, series.tone, colour);
            } else {
                painter.drawPixmap(pixel - QPoint(6, 6), picture);
            }
        }
    }

    void drawRug(QCPPainter& painter, const QRect& area, const Series& series, const QColor& colour) const {
        int last = -1;
        for (const auto& point : series.points) {
            const auto x = static_cast<int>(std::clamp(x_->coordToPixel(point.x), -1.0, area.right() + 1.0));
            if (std::exchange(last, x) != x) {
                painter.fillRect(QRectF(x, area.bottom() + 1 - rugHeight, 1, rugHeight), colour);
            }
        }
    }

    void drawLine(QCPPainter& painter, const Series& series, const QPen& pen) const {
        QPolygonF corners;
        for (const auto& point : series.points) {
            corners << pixelOf(series, point);
        }
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(pen);
        painter.drawPolyline(corners);
        if (corners.size() == 1) {
            drawMark(painter, corners[0], 6, series.tone, pen.color());
        }
        painter.setRenderHint(QPainter::Antialiasing, false);
    }

    void drawBand(QCPPainter& painter, const Series& series, const QColor& colour) const {
        QPolygonF corners;
        for (const auto& point : series.points) {
            corners.append(pixelOf(series, point));
            corners.prepend(pixelOf(series, {point.x, point.base}));
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawPolygon(corners);
    }

    void drawHighlights(QCPPainter& painter, const Look& look) const {
        if (look.highlighted.empty()) {
            return;
        }
        for (const auto& series : chart_->series) {
            if (series.style == Series::Style::line) {
                if (!series.points.empty() && look.highlights(series.points[0].item.ref)) {
                    drawLine(painter, series, QPen(look.colours->ink, 2));
                }
                continue;
            }
            for (const auto& point : series.points) {
                // A histogram's bar stands for many items, so the highlight goes on the rug.
                if (series.style == Series::Style::bars && point.item.ref.kind != Ref::Kind::run) {
                    continue;
                }
                if (look.highlights(point.item.ref)) {
                    painter.setRenderHint(QPainter::Antialiasing);
                    painter.setPen(QPen(look.colours->ink, 1.6));
                    painter.setBrush(Qt::NoBrush);
                    painter.drawEllipse(pixelOf(series, point) -
                                            QPointF(0, series.style == Series::Style::rug ? 5 : 0),
                                        7, 7);
                }
            }
        }
    }

    void drawGuides(QCPPainter& painter, const QRect& area, const Look& look) const {
        auto font = x_->tickLabelFont();
        font.setWeight(QFont::DemiBold);
        painter.setFont(font);
        std::vector<QRectF> taken;
        std::vector<std::pair<const Guide*, QRectF>> labels;
        painter.setRenderHint(QPainter::Antialiasing, false);
        for (const auto& guide : chart_->guides) {
            const bool upright = guide.along == Guide::Along::x;
            const double at = std::round(pixelOf(guide));
            if (upright ? at < area.left() || at > area.right() : at < area.top() || at > area.bottom()) {
                continue;
            }
            const bool active = !guide.handle.empty() && guide.handle == look.activeHandle;
            painter.setPen(QPen(look.colours->wash(guide.tone, guide.faint && !active ? 0.45 : 1),
                                active ? 2 : 1, guide.dashed ? Qt::DashLine : Qt::SolidLine));
            painter.drawLine(upright ? QLineF(at, area.top(), at, area.bottom())
                                     : QLineF(area.left(), at, area.right(), at));

            const QSizeF size(painter.fontMetrics().horizontalAdvance(qs(guide.label)) + 10, 14);
            const QPointF corner =
                upright ? QPointF(std::max<double>(area.left(), std::min(at - (size.width() / 2),
                                                                         area.right() - size.width())),
                                  area.top())
                        : QPointF(guide.handle.empty() ? area.left() + 2 : area.right() - size.width(),
                                  std::max<double>(area.top(), std::min(at - 7, area.bottom() - 14.0)));
            labels.emplace_back(
                &guide,
                freePlace({corner, size}, upright ? QPointF(0, 15) : QPointF(-size.width() - 4, 0), taken));
        }
        painter.setRenderHint(QPainter::Antialiasing);
        for (const auto& [guide, place] : labels) {
            // A filled label shows that the guide can be dragged.
            const bool grip = !guide->handle.empty() && !guide->faint;
            painter.setPen(Qt::NoPen);
            painter.setBrush(look.colours->wash(guide->tone, grip ? 1 : 0.12));
            painter.drawRoundedRect(place, 4, 4);
            painter.setPen(grip ? look.colours->surface : look.colours->soft);
            painter.drawText(place, Qt::AlignCenter, qs(guide->label));
        }
        painter.setRenderHint(QPainter::Antialiasing, false);
    }

    const Chart* chart_;
    QCPAxis* x_;
    QCPAxis* y_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const Chart& chart, QCPAxis& x, QCPAxis& y) {
    return std::make_unique<ChartDrawing>(chart, x, y);
}

} // namespace faultline::plots
