#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

#include <algorithm>

namespace faultline::plots {
namespace {

constexpr double smallestMarkedCell = 8;
constexpr double labelHeight = 11;

/// A symmetric grid. The two axes are hidden, and serve to zoom and pan it: member N lies from N to N + 1.
class MatrixDrawing : public Drawing {
public:
    MatrixDrawing(const Matrix& matrix, QCPAxis& x, QCPAxis& y) : matrix_(&matrix), x_(&x), y_(&y) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        drawLabels(painter, area, look);
        painter.save();
        painter.setClipRect(area);
        const auto last = matrix_->members.size() - 1;
        painter.fillRect(placeOf(0, 0).united(placeOf(last, last)).intersected(area),
                         look.colours->wash(Tone::unknown, 0.1));
        if (placeOf(0, 0).height() >= smallestMarkedCell) {
            drawAsCells(painter, area, *look.colours);
        } else {
            drawAsPixels(painter, area, *look.colours);
        }
        drawRules(painter, look);
        painter.restore();
    }

    std::optional<Item> itemAt(QPoint position) const override {
        const auto area = x_->axisRect()->rect();
        const auto row = static_cast<std::int64_t>(std::floor(y_->pixelToCoord(position.y() + 0.5)));
        const auto column = static_cast<std::int64_t>(std::floor(x_->pixelToCoord(position.x() + 0.5)));
        if (row < 0 || row >= std::ssize(matrix_->members) || position.y() < area.top() ||
            position.y() > area.bottom()) {
            return std::nullopt;
        }
        if (position.x() < area.left() || row == column) {
            return Item{matrix_->members[static_cast<std::size_t>(row)].ref, Item::noKey};
        }
        const auto found =
            std::find_if(matrix_->entries.rbegin(), matrix_->entries.rend(), [&](const auto& entry) {
                return (entry.row == row && entry.column == column) ||
                       (entry.row == column && entry.column == row);
            });
        return found == matrix_->entries.rend() ? std::nullopt : std::optional(found->cell.item);
    }

    std::optional<QPoint> positionOf(Ref ref) const override {
        const auto found =
            std::ranges::find(matrix_->entries, ref, [](const auto& entry) { return entry.cell.item.ref; });
        return found == matrix_->entries.end()
                   ? std::nullopt
                   : std::optional(placeOf(found->row, found->column).center().toPoint());
    }

private:
    QRectF placeOf(std::size_t row, std::size_t column) const {
        const auto corner = [&](std::size_t down, std::size_t across) {
            return QPointF(x_->coordToPixel(static_cast<double>(across)),
                           y_->coordToPixel(static_cast<double>(down)));
        };
        return {corner(row, column), corner(row + 1, column + 1)};
    }

    /// Draws straight into an image. Failing cells come last, so each always gets its pixel.
    void drawAsPixels(QCPPainter& painter, const QRect& area, const Colours& colours) const {
        const double ratio = std::max(painter.device()->devicePixelRatioF(),
                                      painter.modes().testFlag(QCPPainter::pmNoCaching) ? 2.0 : 1.0);
        QImage image(area.size() * ratio, QImage::Format_ARGB32_Premultiplied);
        image.fill(Qt::transparent);
        std::vector<int> xs;
        std::vector<int> ys;
        for (std::size_t member = 0; member <= matrix_->members.size(); ++member) {
            const auto corner = (placeOf(member, member).topLeft() - area.topLeft()) * ratio;
            xs.push_back(static_cast<int>(std::clamp(corner.x(), -2.0, image.width() + 1.0)));
            ys.push_back(static_cast<int>(std::clamp(corner.y(), -2.0, image.height() + 1.0)));
        }
        std::array<QRgb, 7> inks{};
        for (std::size_t tone = 0; tone < inks.size(); ++tone) {
            inks.at(tone) = colours.fill(idAt<Tone>(tone)).rgb();
        }
        const std::span pixels(reinterpret_cast<QRgb*>(image.bits()),
                               static_cast<std::size_t>(image.sizeInBytes()) / sizeof(QRgb));
        const auto size = image.size();
        for (const auto& [row, column, cell] : matrix_->entries) {
            for (const auto& [down, across] : {std::pair(row, column), {column, row}}) {
                const int right = std::min(std::max(xs[across + 1], xs[across] + 1), size.width());
                const int bottom = std::min(std::max(ys[down + 1], ys[down] + 1), size.height());
                for (int y = std::max(ys[down], 0); y < bottom; ++y) {
                    for (int x = std::max(xs[across], 0); x < right; ++x) {
                        pixels[(static_cast<std::size_t>(y) * size.width()) + x] =
                            inks.at(indexOf(cell.tone));
                    }
                }
            }
        }
        painter.drawImage(area, image);
    }

    void drawAsCells(QCPPainter& painter, const QRect& area, const Colours& colours) const {
        const auto first = placeOf(0, 0);
        for (const auto& [row, column, cell] : matrix_->entries) {
            for (const auto& [down, across] : {std::pair(row, column), {column, row}}) {
                const auto place = first.translated(across * first.width(), down * first.height());
                if (place.intersects(area)) {
                    const QRect box(place.topLeft().toPoint(), place.bottomRight().toPoint() - QPoint(2, 2));
                    painter.fillRect(box, colours.fill(cell.tone));
                    if (cell.tone != Tone::good) {
                        drawMark(painter, QRectF(box).center(),
                                 std::min({place.width(), place.height(), 24.0}) * 0.45, cell.tone,
                                 colours.surface);
                    }
                }
            }
        }
    }

    void drawLabels(QCPPainter& painter, const QRect& area, const Look& look) const {
        const int width = labelRoom(*x_);
        const auto every =
            static_cast<std::size_t>(std::ceil(labelHeight / std::max(placeOf(0, 0).height(), 1e-3)));
        for (std::size_t row = 0; row < matrix_->members.size(); row += std::max<std::size_t>(every, 1)) {
            const double middle = placeOf(row, 0).center().y();
            if (middle >= area.top() && middle <= area.bottom()) {
                const auto& member = matrix_->members[row];
                painter.setPen(look.highlights(member.ref) ? look.colours->of(Tone::accent)
                                                           : look.colours->soft);
                painter.drawText(
                    QRectF(area.left() - width, middle - 8, width - 5, 16), Qt::AlignRight | Qt::AlignVCenter,
                    painter.fontMetrics().elidedText(qs(member.label), Qt::ElideLeft, width - 5));
            }
        }
    }

    void drawRules(QCPPainter& painter, const Look& look) const {
        const auto last = matrix_->members.size() - 1;
        const auto whole = placeOf(0, 0).united(placeOf(last, last));
        const Ref focus = look.highlighted.empty() ? Ref() : look.highlighted[0];
        painter.setBrush(Qt::NoBrush);
        for (std::size_t at = 0; at <= last; ++at) {
            const auto corner = placeOf(at, at).topLeft() - QPointF(1, 1);
            if (at > 0 && matrix_->members[at].startsBlock) {
                painter.setPen(look.colours->soft);
                painter.drawLine(QLineF(whole.left(), corner.y(), whole.right(), corner.y()));
                painter.drawLine(QLineF(corner.x(), whole.top(), corner.x(), whole.bottom()));
            }
            if (matrix_->members[at].ref == focus) {
                painter.setPen(QPen(look.colours->ink, 1.5));
                painter.drawRect(placeOf(at, 0).united(placeOf(at, last)).adjusted(0, -1, -1, 0));
            }
        }
        const auto entry =
            std::ranges::find(matrix_->entries, focus, [](const auto& each) { return each.cell.item.ref; });
        if (entry != matrix_->entries.end()) {
            painter.setPen(QPen(look.colours->ink, 2));
            painter.drawRect(placeOf(entry->row, entry->column).adjusted(-1, -1, 0, 0));
            painter.drawRect(placeOf(entry->column, entry->row).adjusted(-1, -1, 0, 0));
        }
    }

    const Matrix* matrix_;
    QCPAxis* x_;
    QCPAxis* y_;
};

} // namespace

int matrixLabelWidth(const Matrix& matrix, const QFontMetrics& metrics) {
    const auto longest =
        std::ranges::max_element(matrix.members, {}, [](const auto& member) { return member.label.size(); });
    return longest == matrix.members.end() ? 0 : metrics.horizontalAdvance(qs(longest->label)) + 12;
}

std::unique_ptr<Drawing> drawingOf(const Matrix& matrix, QCPAxis& x, QCPAxis& y) {
    return std::make_unique<MatrixDrawing>(matrix, x, y);
}

} // namespace faultline::plots
