#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

namespace faultline::plots {
namespace {

/// A triangle of coefficients. Each name stands on the diagonal, where it ends its row and heads its column.
class CoefficientsDrawing : public Drawing {
public:
    explicit CoefficientsDrawing(const Coefficients& coefficients) : coefficients_(&coefficients) {}

    void draw(QCPPainter& painter, const QRect& area, const Look& look) override {
        constexpr QSize largest(64, 40);
        constexpr int longestName = 140;
        const auto& names = coefficients_->names;
        const auto metrics = painter.fontMetrics();
        corner_ = area.topLeft();
        cell_ = {largest.width(),
                 std::clamp(area.height() / static_cast<int>(names.size()), 2, largest.height())};
        for (int at = 1; at < std::ssize(names); ++at) {
            const int room =
                area.width() - std::min(metrics.horizontalAdvance(qs(names[at])) + 6, longestName);
            cell_.setWidth(std::clamp(room / at, 2, cell_.width()));
        }
        for (std::size_t at = 0; at < names.size(); ++at) {
            auto place = placeOf(at, at).adjusted(3, -3, 0, 3);
            place.setRight(area.right());
            painter.setPen(look.colours->ink);
            painter.drawText(place, Qt::AlignVCenter,
                             metrics.elidedText(qs(names[at]), Qt::ElideMiddle, place.width()));
        }
        for (const auto& entry : coefficients_->entries) {
            drawEntry(painter, entry, *look.colours);
        }
        for (const auto& entry : coefficients_->entries) {
            if (entry.marked) {
                painter.setPen(QPen(look.colours->ink, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
                painter.setBrush(Qt::NoBrush);
                painter.drawRect(placeOf(entry.row, entry.column));
            }
        }
    }

    std::optional<Item> itemAt(QPoint position) const override {
        const auto found =
            std::ranges::find_if(coefficients_->entries, [&](const Coefficients::Entry& entry) {
                return placeOf(entry.row, entry.column).adjusted(0, 0, 1, 1).contains(position);
            });
        return found == coefficients_->entries.end() ? std::nullopt : std::optional(found->item);
    }

    std::optional<QPoint> positionOfKey(std::uint32_t key) const override {
        const auto found =
            std::ranges::find(coefficients_->entries, key, [](const auto& entry) { return entry.item.key; });
        return found == coefficients_->entries.end()
                   ? std::nullopt
                   : std::optional(placeOf(found->row, found->column).center());
    }

private:
    QRect placeOf(std::size_t row, std::size_t column) const {
        return {corner_ +
                    QPoint(cell_.width() * static_cast<int>(column), cell_.height() * static_cast<int>(row)),
                cell_ - QSize(1, 1)};
    }

    void drawEntry(QCPPainter& painter, const Coefficients::Entry& entry, const Colours& colours) const {
        const auto box = placeOf(entry.row, entry.column);
        const double value = entry.value.value_or(0);
        const double strength = 0.15 + (0.85 * std::abs(value));
        const auto fill =
            colours.wash(!entry.value ? Tone::unknown : (value < 0 ? Tone::bad : Tone::accent), strength);
        painter.fillRect(box, fill);
        if (entry.doubtful && entry.value) {
            painter.fillRect(box.adjusted(1, 1, -1, -1), colours.surface);
        }
        auto text = entry.value ? QString::number(std::abs(value), 'f', 2) : QString("–");
        // Takes the longest form that fits, down to the sign alone, so that colour is never the only signal.
        const QString sign = value <= -0.005 ? "-" : "";
        for (const auto& form : {sign + text, sign + (text.startsWith("0") ? text.mid(1) : text.left(1)),
                                 sign + QString::number(std::abs(value), 'f', 1).remove(0, 1), sign}) {
            text = form;
            if (painter.fontMetrics().horizontalAdvance(text) <= box.width() - 1) {
                break;
            }
        }
        const auto contrast = [&](const QColor& colour) {
            return std::abs(qGray(colour.rgb()) - qGray(fill.rgb()));
        };
        painter.setPen(entry.doubtful ? colours.soft
                                      : std::ranges::max(colours.ink, colours.surface, {}, contrast));
        painter.drawText(box.adjusted(-2, -4, 2, 4), Qt::AlignCenter, text);
    }

    const Coefficients* coefficients_;
    /// The layout of the last draw().
    QPoint corner_;
    QSize cell_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const Coefficients& coefficients) {
    return std::make_unique<CoefficientsDrawing>(coefficients);
}

} // namespace faultline::plots
