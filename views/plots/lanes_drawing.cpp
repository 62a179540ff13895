#include "views/plots/qt_text.h"
#include "views/plots/rows_drawing.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

std::vector<std::size_t> barsInEachLane(const Lanes& lanes) {
    constexpr std::size_t weightOfProminent = 1000;
    std::vector<std::size_t> weights(lanes.rows.size());
    for (const auto& bar : lanes.bars) {
        weights.at(bar.row) += bar.prominent ? weightOfProminent : 1;
    }
    return weights;
}

/// Bars in a lane for each node. None is drawn too small to see, however long the time or many the nodes.
class LanesDrawing : public RowsDrawing {
public:
    LanesDrawing(const Lanes& lanes, QCPAxis& x)
        : RowsDrawing(lanes.rows, barsInEachLane(lanes), x), lanes_(&lanes) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        const auto& colours = *look.colours;
        std::array<QColor, 7> faint;
        for (std::size_t tone = 0; tone < faint.size(); ++tone) {
            faint.at(tone) =
                colours.wash(idAt<Tone>(tone),
                             lanes_->backdropMatters ? 0.4 : (idAt<Tone>(tone) == Tone::plain ? 0.14 : 0.25));
        }
        QRect last;
        for (const auto& bar : lanes_->backdrop) {
            // Nodes that share a pixel mostly share their jobs too.
            if (isOnShow(bar) && (std::exchange(last, placeOf(bar)) != last || bar.tone != Tone::plain)) {
                // A pixel apart, so that two jobs in a row are two.
                painter.fillRect(last.adjusted(0, 0, last.width() > 3 ? -1 : 0, 0),
                                 faint.at(indexOf(bar.tone)));
            }
        }
        drawRows(painter, area, look, colours.rule);
        drawBands(painter, area, colours);
        painter.setRenderHint(QPainter::Antialiasing);
        for (const auto& [cause, effect] : lanes_->links) {
            if (!axis().range().contains(cause.from) || !axis().range().contains(effect.from)) {
                continue;
            }
            const auto startOf = [&](const Lanes::Bar& bar) {
                return QPointF(placeOf(bar).left(), QRectF(placeOf(bar)).center().y());
            };
            painter.setPen(QPen(colours.wash(effect.tone, effect.marked ? 1 : 0.5), 1));
            painter.drawLine(startOf(cause), startOf(effect));
        }
        painter.setRenderHint(QPainter::Antialiasing, false);
        drawBars(painter, colours);
    }

    std::optional<Item> itemAt(QPoint position) const override {
        std::optional<Item> nearest;
        // In pixels, the furthest that a click may be from a bar.
        int best = 4;
        for (const auto& bar : lanes_->bars) {
            const auto place = placeOf(bar);
            const int distance = std::max({place.left() - position.x(), position.x() - place.right(),
                                           place.top() - position.y(), position.y() - place.bottom(), 0});
            if (distance <= best && isOnShow(bar)) {
                best = distance;
                nearest = bar.item;
            }
        }
        const auto& backdrop = lanes_->backdrop;
        const auto under = std::find_if(backdrop.rbegin(), backdrop.rend(), [&](const auto& bar) {
            return isOnShow(bar) && placeOf(bar).contains(position);
        });
        return nearest || under == backdrop.rend() ? nearest : under->item;
    }

    std::optional<QPoint> positionOfKey(std::uint32_t key) const override {
        const auto found = std::ranges::find(lanes_->bars, key, [](const auto& bar) { return bar.item.key; });
        return found == lanes_->bars.end() ? std::nullopt : std::optional(placeOf(*found).center());
    }

private:
    bool isOnShow(const Lanes::Bar& bar) const {
        const auto range = axis().range();
        return bar.to >= range.lower && bar.from <= range.upper;
    }

    QRect placeOf(const Lanes::Bar& bar) const {
        const auto area = axis().axisRect()->rect();
        const auto pixel = [&](double x) {
            return static_cast<int>(
                std::clamp<double>(axis().coordToPixel(x), area.left(), area.right() + 1));
        };
        const int least = bar.prominent ? 2 : 1;
        const auto top = static_cast<int>(topOf(bar.row));
        const int height = static_cast<int>(topOf(bar.row + 1)) - top;
        constexpr int highestBar = 24;
        const int inset = height >= 5 ? std::max({height / 8, (height - highestBar) / 2, 1}) : 0;
        const int left = std::min(pixel(bar.from), area.right() + 1 - least);
        return {left, top + inset, std::max(pixel(bar.to) - left, least),
                std::max(height - inset - (height >= 8 ? inset : 0), least)};
    }

    void drawBands(QCPPainter& painter, const QRect& area, const Colours& colours) const {
        double freeFrom = 0;
        for (const auto& band : lanes_->bands) {
            if (!isOnShow({0, band.from, band.to})) {
                continue;
            }
            auto place = placeOf({0, band.from, band.to, Tone::unknown, {}, true});
            place.setTop(area.top());
            place.setBottom(area.bottom());
            painter.fillRect(place, colours.wash(Tone::unknown, 0.2));
            painter.fillRect(place, QBrush(colours.of(Tone::unknown), Qt::BDiagPattern));
            const int width = painter.fontMetrics().horizontalAdvance(qs(band.label)) + 6;
            if (const QRect label(std::min(place.right() + 1, area.right() - width), area.top(), width, 12);
                label.left() >= freeFrom) {
                painter.fillRect(label, colours.wash(Tone::unknown, 0.2));
                painter.setPen(colours.soft);
                painter.drawText(label, Qt::AlignCenter, qs(band.label));
                freeFrom = label.right();
            }
        }
    }

    void drawBars(QCPPainter& painter, const Colours& colours) const {
        // Shapes show the class to colour-blind readers, if there is room for them.
        constexpr std::ptrdiff_t mostShapes = 600;
        const bool shaped = std::ranges::count_if(lanes_->bars, [this](const Lanes::Bar& bar) {
                                return bar.prominent && isOnShow(bar);
                            }) <= mostShapes;
        const bool anyMarked = std::ranges::any_of(lanes_->bars, &Lanes::Bar::marked);
        for (const bool marked : {false, true}) {
            for (const auto& bar : lanes_->bars) {
                if (bar.marked != marked || !isOnShow(bar)) {
                    continue;
                }
                const auto place = placeOf(bar);
                const auto colour = colours.wash(
                    bar.tone,
                    anyMarked && !marked ? 0.3 : (bar.prominent || lanes_->backdropMatters ? 1 : 0.6));
                painter.fillRect(place, colour);
                if (place.height() >= 9 && place.width() >= 12) {
                    drawMark(painter, QPointF(place.left() + 6, QRectF(place).center().y()), 7, bar.tone,
                             colours.surface);
                } else if ((shaped && bar.prominent) || (marked && !bar.prominent)) {
                    drawMark(painter, QPointF(place.left() + 1, QRectF(place).center().y()), marked ? 8 : 5.5,
                             bar.tone, colour);
                }
            }
        }
    }

    const Lanes* lanes_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const Lanes& lanes, QCPAxis& x) {
    return std::make_unique<LanesDrawing>(lanes, x);
}

} // namespace faultline::plots
