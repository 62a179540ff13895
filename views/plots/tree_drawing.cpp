#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

#include <algorithm>

namespace faultline::plots {
namespace {

constexpr double rowLabelWidth = 56;
constexpr double widestBox = 136;
constexpr double tallestRow = 68;

void drawBox(QCPPainter& painter, const QRectF& place, const Tree::Box& box, const Drawing::Look& look) {
    const auto tone = box.cell.tone;
    const bool chosen =
        box.cell.item.ref && !look.highlighted.empty() && look.highlighted[0] == box.cell.item.ref;
    painter.setPen(QPen(chosen ? look.colours->ink : look.colours->wash(tone, 0.8), chosen ? 2 : 1,
                        tone == Tone::unknown ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(look.colours->wash(tone, tone == Tone::unknown ? 0 : 0.13));
    painter.drawRoundedRect(place, 5, 5);

    const auto metrics = painter.fontMetrics();
    const auto inside = place.adjusted(3, 3, -3, -3);
    const bool twoLines = place.height() >= 30;
    if (place.width() < 40) {
        drawMark(painter, place.center(), std::min(8.0, place.width() - 2), tone, look.colours->of(tone));
        return;
    }
    const auto label = metrics.elidedText(qs(box.label), Qt::ElideLeft,
                                          static_cast<int>(inside.width()) - (twoLines ? 0 : 22));
    painter.setPen(look.colours->ink);
    painter.drawText(twoLines ? inside : place, twoLines ? Qt::AlignHCenter | Qt::AlignTop : Qt::AlignCenter,
                     label);
    QPointF mark(place.left() + 8, place.center().y());
    if (twoLines) {
        painter.setPen(look.colours->soft);
        painter.drawText(inside.adjusted(10, 0, 0, 0), Qt::AlignHCenter | Qt::AlignBottom, qs(box.note));
        mark = {place.center().x() - (metrics.horizontalAdvance(qs(box.note)) / 2.0) - 2,
                inside.bottom() - 6};
    }
    drawMark(painter, mark, 7, tone, look.colours->of(tone));
}

/// Draws a Tree, with a curve from each box to its parent.
class TreeDrawing : public Drawing {
public:
    explicit TreeDrawing(const Tree& tree) : tree_(&tree) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        layOut(area);
        painter.setRenderHint(QPainter::Antialiasing);
        QPainterPath branches;
        for (std::size_t row = 0; row < places_.size(); ++row) {
            for (std::size_t box = 0; box < places_[row].size(); ++box) {
                if (const auto parent = tree_->rows[row].boxes[box].parent) {
                    const auto& above = places_[parent->first][parent->second];
                    const QPointF to(places_[row][box].center().x(), places_[row][box].top());
                    const double middle = (above.bottom() + to.y()) / 2;
                    branches.moveTo(above.center().x(), above.bottom());
                    branches.cubicTo({above.center().x(), middle}, {to.x(), middle}, to);
                }
            }
        }
        painter.strokePath(branches, QPen(look.colours->wash(Tone::plain, 0.55), 1));
        for (std::size_t row = 0; row < places_.size(); ++row) {
            painter.setPen(look.colours->soft);
            painter.drawText(
                QRectF(area.left(), places_[row][0].top(), rowLabelWidth, places_[row][0].height()),
                Qt::AlignVCenter, qs(tree_->rows[row].label));
            for (std::size_t box = 0; box < places_[row].size(); ++box) {
                drawBox(painter, places_[row][box], tree_->rows[row].boxes[box], look);
            }
        }
    }

    std::optional<Item> itemAt(QPoint position) const override {
        for (std::size_t row = 0; row < places_.size(); ++row) {
            if (const auto found = std::ranges::find_if(
                    places_[row], [&](const QRectF& place) { return place.contains(position); });
                found != places_[row].end()) {
                return tree_->rows[row]
                    .boxes[static_cast<std::size_t>(found - places_[row].begin())]
                    .cell.item;
            }
        }
        return std::nullopt;
    }

    std::optional<QPoint> positionOf(Ref ref) const override {
        for (std::size_t row = 0; row < places_.size(); ++row) {
            const auto& boxes = tree_->rows[row].boxes;
            if (const auto found =
                    std::ranges::find(boxes, ref, [](const Tree::Box& box) { return box.cell.item.ref; });
                found != boxes.end()) {
                return places_[row][static_cast<std::size_t>(found - boxes.begin())].center().toPoint();
            }
        }
        return std::nullopt;
    }

    std::optional<QPoint> positionOfKey(std::uint32_t key) const override {
        for (std::size_t row = 0; row < places_.size(); ++row) {
            for (std::size_t box = 0; box < places_[row].size(); ++box) {
                if (tree_->rows[row].boxes[box].cell.item.key == key) {
                    return places_[row][box].center().toPoint();
                }
            }
        }
        return std::nullopt;
    }

private:
    void layOut(const QRect& area) {
        const double rowHeight =
            std::min(area.height() / static_cast<double>(tree_->rows.size()), tallestRow);
        const double left = area.left() + rowLabelWidth;
        const double room = area.width() - rowLabelWidth;
        places_.clear();
        for (const auto& row : tree_->rows) {
            const auto count = static_cast<double>(row.boxes.size());
            const double pitch = std::min(room / count, widestBox + 8);
            // Side by side, and as nearly under their parents as the room allows.
            double centre = 0;
            for (const auto& box : row.boxes) {
                centre += (box.parent ? places_[box.parent->first][box.parent->second].center().x()
                                      : left + (room / 2)) /
                          count;
            }
            double x = std::max(left, std::min(centre - (pitch * count / 2), left + room - (pitch * count)));
            const double top = area.top() + (rowHeight * static_cast<double>(places_.size())) + 1;
            const double gap = std::min(8.0, pitch / 8);
            auto& places = places_.emplace_back();
            for (std::size_t box = 0; box < row.boxes.size(); ++box, x += pitch) {
                places.emplace_back(x + (gap / 2), top, pitch - gap, std::min(36.0, rowHeight * 0.72));
            }
        }
    }

    const Tree* tree_;
    /// By row, then box.
    std::vector<std::vector<QRectF>> places_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const Tree& tree) {
    return std::make_unique<TreeDrawing>(tree);
}

} // namespace faultline::plots
