#include "core/base/ranges.h"
#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"
#include "views/plots/tiers_layout.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

bool standsOut(Tone tone) {
    return tone == Tone::bad || tone == Tone::warning || tone == Tone::notice;
}

double distanceTo(const QLineF& line, QPointF point) {
    return std::sqrt(QCPVector2D(point).distanceSquaredToLine(line));
}

/// Draws a Tiers. Sound lines are drawn one by one only where they are few; otherwise a ribbon joins their
/// blocks.
class TiersDrawing : public Drawing {
public:
    explicit TiersDrawing(const Tiers& tiers)
        : tiers_(&tiers), tierOfBox_(tiers.boxes.size()), linesAbove_(tiers.tiers.size()) {
        for (const auto& block : tiers.blocks) {
            std::fill_n(tierOfBox_.begin() + block.first, block.count, block.tier);
        }
        std::ranges::for_each(tiers.lines,
                              [&](const Tiers::Line& line) { ++linesAbove_[tierOfBox_[line.lower]]; });
    }

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        const auto metrics = painter.fontMetrics();
        const int labelWidth =
            maxOf(tiers_->tiers, [&](const auto& name) { return metrics.horizontalAdvance(qs(name)); }) + 8;
        layout_ =
            TiersLayout(*tiers_, QRectF(area).adjusted(labelWidth, 5, -5, -metrics.height() - 2), metrics);
        painter.setRenderHint(QPainter::Antialiasing);
        drawRibbons(painter, look);
        drawSoundLines(painter, look);
        for (std::size_t tier = 0; tier < layout_.bands.size(); ++tier) {
            painter.setPen(look.colours->soft);
            painter.drawText(QRectF(area.left(), layout_.bands[tier].center().y() - 10, labelWidth, 20),
                             Qt::AlignVCenter, qs(tiers_->tiers[tier]));
        }
        for (std::size_t at = 0; at < tiers_->blocks.size(); ++at) {
            drawBlock(painter, at, look);
        }
        drawTelling(painter, look);
    }

    std::optional<Item> itemAt(QPoint position) const override {
        constexpr double pickRadius = 4;
        // What is marked is easy to hit, however small.
        for (const auto& [centre, item] : marks_) {
            if (QLineF(centre, position).length() <= pickRadius + 2) {
                return item;
            }
        }
        for (std::size_t at = 0; at < layout_.boxes.size(); ++at) {
            if (layout_.boxes[at].contains(position)) {
                return tiers_->boxes[at].cell.item;
            }
        }
        const auto nearest = std::ranges::min_element(
            strokes_, {}, [&](const auto* line) { return distanceTo(placeOf(*line), position); });
        return nearest != strokes_.end() && distanceTo(placeOf(**nearest), position) <= pickRadius
                   ? std::optional(itemOf(**nearest))
                   : std::nullopt;
    }

    std::vector<Item> itemsIn(const QRect& swept) const override {
        return mapped(indexesWhere(layout_.boxes.size(),
                                   [&](std::size_t at) { return layout_.boxes[at].intersects(swept); }),
                      [&](std::size_t at) { return tiers_->boxes[at].cell.item; });
    }

    std::optional<QPoint> positionOf(Ref ref) const override {
        return positionWhere([&](const Item& item) { return item.ref == ref; });
    }

    std::optional<QPoint> positionOfKey(std::uint32_t key) const override {
        const auto line = std::ranges::find(tiers_->lines, key, &Tiers::Line::key);
        return line != tiers_->lines.end() ? placeOf(*line).center().toPoint()
                                           : positionWhere([&](const Item& item) { return item.key == key; });
    }

private:
    std::optional<QPoint> positionWhere(auto test) const {
        const auto found = indexesWhere(layout_.boxes.size(),
                                        [&](std::size_t at) { return test(tiers_->boxes[at].cell.item); });
        return found.empty() ? std::nullopt : std::optional(layout_.boxes[found[0]].center().toPoint());
    }

    Item itemOf(const Tiers::Line& line) const { return {tiers_->boxes[line.lower].cell.item.ref, line.key}; }

    QLineF placeOf(const Tiers::Line& line) const {
        const auto& lower = layout_.boxes[line.lower];
        const auto& upper = layout_.boxes[line.upper];
        return {lower.center().x(), lower.top() + 1, upper.center().x(),
                upper.top() < lower.top() ? upper.bottom() - 1 : upper.top()};
    }

    bool drawsEachLineAbove(std::size_t tier) const { return linesAbove_[tier] <= (tier == 0 ? 48U : 600U); }

    void drawRibbons(QCPPainter& painter, const Look& look) const {
        painter.setPen(Qt::NoPen);
        painter.setBrush(look.colours->wash(Tone::good, 0.13));
        for (std::size_t at = 0; at < tiers_->blocks.size(); ++at) {
            if (const auto& block = tiers_->blocks[at]; block.parent && !drawsEachLineAbove(block.tier)) {
                const auto& own = layout_.blocks[at].place;
                const auto& above = layout_.blocks[*block.parent].place;
                // The ribbons of a block's children share its lower edge between them.
                const auto meet = [&](double x) {
                    return block.tier == 0 ? x : std::clamp(x, above.left(), above.right());
                };
                painter.drawPolygon(
                    QPolygonF({own.topLeft(),
                               own.topRight(),
                               {meet(block.tier == 0 ? above.right() : own.right()), above.bottom()},
                               {meet(block.tier == 0 ? above.left() : own.left()), above.bottom()}}));
            }
        }
    }

    void drawSoundLines(QCPPainter& painter, const Look& look) {
        strokes_.clear();
        for (const auto& line : tiers_->lines) {
            if (const auto tier = tierOfBox_[line.lower]; !standsOut(line.tone) && drawsEachLineAbove(tier)) {
                painter.setPen(QPen(look.colours->wash(line.tone, linesAbove_[tier] > 60 ? 0.3 : 0.55), 0.8,
                                    line.tone == Tone::good ? Qt::SolidLine : Qt::DotLine));
                painter.drawLine(placeOf(line));
                strokes_.push_back(&line);
            }
        }
    }

    void drawBlock(QCPPainter& painter, std::size_t at, const Look& look) const {
        const auto& block = tiers_->blocks[at];
        const auto& [place, labels] = layout_.blocks[at];
        const auto& colours = *look.colours;
        const auto metrics = painter.fontMetrics();
        for (auto box = block.first; box < block.first + block.count; ++box) {
            const auto& [label, cell] = tiers_->boxes[box];
            const auto& whole = layout_.boxes[box];
            const auto inset = std::min({whole.width() / 10, whole.height() / 10, 1.5});
            const auto own = whole.adjusted(inset, inset, -inset, -inset);
            if (labels == TiersLayout::Labels::none) {
                painter.fillRect(own, colours.fill(cell.tone));
                continue;
            }
            painter.setPen(QPen(colours.wash(cell.tone, 0.8), 1,
                                cell.tone == Tone::unknown ? Qt::DashLine : Qt::SolidLine));
            painter.setBrush(colours.wash(cell.tone, standsOut(cell.tone) ? 0.3 : 0.1));
            painter.drawRoundedRect(own, 3, 3);
            painter.save();
            painter.translate(own.center());
            const bool isUpright = labels == TiersLayout::Labels::upright;
            painter.rotate(isUpright ? -90 : 0);
            const auto length = isUpright ? own.height() : own.width();
            painter.setPen(colours.ink);
            painter.drawText(QRectF(-length / 2, -20, length, 40), Qt::AlignCenter,
                             metrics.elidedText(qs(label), Qt::ElideLeft, static_cast<int>(length) - 4));
            painter.restore();
        }
        if (block.tier == 0 && labels == TiersLayout::Labels::none &&
            metrics.horizontalAdvance(qs(block.label)) <= place.width() + 6) {
            painter.setPen(colours.soft);
            painter.drawText(
                QRectF(place.left() - 10, place.bottom(), place.width() + 20, metrics.height() + 2),
                Qt::AlignCenter, qs(block.label));
        }
    }

    /// The bad lines and boxes, and the chosen ones, over all the rest.
    void drawTelling(QCPPainter& painter, const Look& look) {
        constexpr std::size_t mostMarked = 400;
        const auto& colours = *look.colours;
        const auto isChosen = [&](std::uint32_t box) {
            const auto& item = tiers_->boxes[box].cell.item;
            return item.key == tiers_->chosen || (item.ref && look.highlights(item.ref));
        };
        const auto chosen = indexesWhere<std::uint32_t>(tiers_->boxes.size(), isChosen);
        marks_.clear();
        std::vector<std::pair<QPointF, Tone>> crosses;
        for (const auto& line : tiers_->lines) {
            const bool isLit = line.key == tiers_->chosen ||
                               (chosen.size() < 8 && (std::ranges::count(chosen, line.lower) > 0 ||
                                                      std::ranges::count(chosen, line.upper) > 0));
            const auto place = placeOf(line);
            if (standsOut(line.tone) && marks_.size() < mostMarked) {
                painter.setPen(QPen(colours.of(line.tone), line.key == tiers_->chosen ? 3.2 : 1.6));
                marks_.emplace_back(place.center(), itemOf(line));
                crosses.emplace_back(place.center(), line.tone);
            } else if (isLit) {
                painter.setPen(QPen(colours.of(Tone::accent), line.key == tiers_->chosen ? 2.4 : 1));
            } else {
                continue;
            }
            painter.drawLine(place);
            strokes_.push_back(&line);
        }
        for (std::uint32_t box = 0; box < tiers_->boxes.size() && marks_.size() < 2 * mostMarked; ++box) {
            const auto& cell = tiers_->boxes[box].cell;
            if (const auto& place = layout_.boxes[box]; standsOut(cell.tone)) {
                marks_.emplace_back(place.width() > 20 || place.height() > 20
                                        ? place.topRight() + QPointF(-3, 2)
                                        : place.center(),
                                    cell.item);
                crosses.emplace_back(marks_.back().first, cell.tone);
            }
        }
        for (const auto& [centre, tone] : crosses) {
            painter.setPen(QPen(colours.of(tone), 1));
            painter.setBrush(colours.surface);
            painter.drawEllipse(centre, 6, 6);
            drawMark(painter, centre, 6.5, tone, colours.of(tone));
        }
        painter.setPen(QPen(colours.ink, 1.8));
        painter.setBrush(Qt::NoBrush);
        for (const auto box : firstOf(chosen, mostMarked)) {
            const auto& place = layout_.boxes[box];
            const double more = std::max(0.0, 7 - (std::min(place.width(), place.height()) / 2));
            painter.drawRoundedRect(place.adjusted(-more, -more, more, more), 3, 3);
        }
    }

    const Tiers* tiers_;
    std::vector<std::uint8_t> tierOfBox_;
    /// By tier, how many lines go up from it.
    std::vector<std::size_t> linesAbove_;
    TiersLayout layout_;
    /// Of the last draw(): the lines that are there to be clicked, and the marks of what is bad.
    std::vector<const Tiers::Line*> strokes_;
    std::vector<std::pair<QPointF, Item>> marks_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const Tiers& tiers) {
    return std::make_unique<TiersDrawing>(tiers);
}

} // namespace faultline::plots
