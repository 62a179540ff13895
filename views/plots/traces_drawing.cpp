#include "core/base/number.h"
#include "views/plots/drawing.h"
#include "views/plots/qt_text.h"

#include <qcustomplot.h>

#include <cmath>
#include <numeric>

namespace faultline::plots {
namespace {

constexpr int stripHeight = 12;
constexpr int laneTitleHeight = 13;

struct Extent {
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;

    /// NaN changes nothing.
    void add(double value) {
        least = value < least ? value : least;
        greatest = value > greatest ? value : greatest;
    }
    void add(const Extent& other) {
        least = std::min(least, other.least);
        greatest = std::max(greatest, other.greatest);
    }
    bool empty() const { return least > greatest; }
};

/// The range of values in each column of pixels. With `joined`, each reaches the value before, if any.
std::vector<Extent> columnsOf(const Traces::Steps& steps, const QCPRange& range, int width, bool joined) {
    std::vector<Extent> columns(static_cast<std::size_t>(width));
    const auto stepAt = [&](std::size_t column) {
        const double time = range.lower + (range.size() * static_cast<double>(column) / width);
        return std::clamp((time - steps.start) / steps.step, 0.0, static_cast<double>(steps.values.size()));
    };
    std::size_t before = 0;
    for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto first = static_cast<std::size_t>(stepAt(column));
        const auto end = static_cast<std::size_t>(std::ceil(stepAt(column + 1)));
        for (auto at = first; at < end; ++at) {
            columns[column].add(steps.values[at]);
        }
        if (joined && column > 0 && before > 0 && first < end && !std::isnan(steps.values[first])) {
            columns[column].add(steps.values[before - 1]);
        }
        before = end;
    }
    return columns;
}

QString scaleLabel(double value, double span) {
    const double size = std::abs(value);
    const auto [unit, suffix] =
        size >= 1e7 ? std::pair(1e6, "M") : (size >= 1e5 ? std::pair(1e3, "k") : std::pair(1.0, ""));
    const int decimals =
        value == std::round(value) && unit == 1 ? 0 : std::min(decimalsFor(span / unit, 2), 4);
    return qs(formatNumber(value / unit, decimals)) + suffix;
}

/// Lanes of series over time. Each column of pixels spans the least and the greatest value under it.
class TracesDrawing : public Drawing {
public:
    TracesDrawing(const Traces& traces, QCPAxis& x) : content_(traces.content.get()), x_(&x) {}

    void draw(QCPPainter& painter, const QRect& /*area*/, const Look& look) override {
        drawMarks(painter, look);
        for (std::size_t at = 0; at < content_->lanes.size(); ++at) {
            drawLane(painter, at, *look.colours);
        }
        if (!content_->stretches.empty()) {
            drawStrip(painter, *look.colours);
        }
    }

    std::optional<Item> itemAt(QPoint position) const override {
        const double time = x_->pixelToCoord(position.x());
        const double slack = x_->range().size() / x_->axisRect()->width();
        if (stripArea().contains(position)) {
            const auto found = std::ranges::find_if(content_->stretches, [&](const Traces::Stretch& stretch) {
                return stretch.from <= time + slack && time <= stretch.to;
            });
            return found == content_->stretches.end() ? std::nullopt : std::optional(found->item);
        }
        const auto mark = std::ranges::min_element(
            content_->marks, {}, [&](const Point& each) { return std::abs(each.x - time); });
        if (mark != content_->marks.end() && std::abs(mark->x - time) <= 2 * slack) {
            return mark->item;
        }
        for (std::uint32_t at = 0; at < content_->lanes.size(); ++at) {
            const auto& line = content_->lanes[at].line;
            const double step = (time - line.start) / line.step;
            if (laneArea(at).contains(position) && step >= 0 &&
                step < static_cast<double>(line.values.size())) {
                return Item{{}, (at * Traces::keysPerLane) + static_cast<std::uint32_t>(step)};
            }
        }
        return std::nullopt;
    }

    std::optional<QPoint> positionOf(Ref ref) const override {
        const auto found =
            std::ranges::find(content_->marks, ref, [](const Point& mark) { return mark.item.ref; });
        if (found == content_->marks.end()) {
            return std::nullopt;
        }
        return QPoint(static_cast<int>(x_->coordToPixel(found->x)), x_->axisRect()->center().y());
    }

private:
    QRect laneArea(std::size_t lane) const {
        const auto area = x_->axisRect()->rect();
        const auto topOf = [&](std::size_t at) {
            return area.top() + ((area.height() - stripArea().height()) * static_cast<int>(at) /
                                 static_cast<int>(content_->lanes.size()));
        };
        return {area.left(), topOf(lane), area.width(), topOf(lane + 1) - topOf(lane)};
    }

    QRect stripArea() const {
        auto area = x_->axisRect()->rect();
        area.setTop(area.bottom() + 1 - (content_->stretches.empty() ? 0 : stripHeight));
        return area;
    }

    void drawLane(QCPPainter& painter, std::size_t at, const Colours& colours) const {
        const auto& lane = content_->lanes[at];
        const auto whole = laneArea(at);
        const auto area =
            whole.adjusted(0, whole.height() > 2 * laneTitleHeight ? laneTitleHeight + 1 : 2, 0, -4);
        const auto line = columnsOf(lane.line, x_->range(), area.width(), true);
        auto band = columnsOf(lane.low, x_->range(), area.width(), false);
        const auto high = columnsOf(lane.high, x_->range(), area.width(), false);
        Extent scale;
        for (std::size_t column = 0; column < line.size(); ++column) {
            band[column].add(high[column]);
            scale.add(band[column]);
            scale.add(line[column]);
        }
        const double span = scale.greatest - scale.least;
        const auto fill = [&](const std::vector<Extent>& columns, const QColor& colour) {
            const auto heightOf = [&](double value) {
                return area.bottom() -
                       static_cast<int>(std::lround((span > 0 ? (value - scale.least) / span : 0.5) *
                                                    (area.height() - 1)));
            };
            for (int column = 0; column < area.width(); ++column) {
                if (const auto& extent = columns[column]; !extent.empty()) {
                    const int top = heightOf(extent.greatest);
                    painter.fillRect(area.left() + column, top, 1, heightOf(extent.least) - top + 2, colour);
                }
            }
        };
        fill(band, colours.wash(lane.tone, 0.28));
        fill(line, colours.of(lane.tone));

        painter.fillRect(whole.left(), whole.bottom(), whole.width(), 1, colours.rule);
        painter.setPen(colours.ink);
        painter.drawText(QRect(whole.left() + 3, whole.top(), whole.width(), laneTitleHeight),
                         Qt::AlignVCenter,
                         qs(lane.label) + (scale.empty() ? QObject::tr(": no data here") : ""));
        if (!scale.empty()) {
            const QRect labels(area.left() - tracesScaleWidth, area.top() - 5, tracesScaleWidth - 5,
                               area.height() + 9);
            painter.setPen(colours.soft);
            painter.drawText(labels, Qt::AlignRight | (span > 0 ? Qt::AlignTop : Qt::AlignVCenter),
                             scaleLabel(scale.greatest, span));
            if (span > 0 && labels.height() >= 22) {
                painter.drawText(labels, Qt::AlignRight | Qt::AlignBottom, scaleLabel(scale.least, span));
            }
        }
    }

    void drawStrip(QCPPainter& painter, const Colours& colours) const {
        const auto area = stripArea();
        const auto range = x_->range();
        const double width = area.width();
        std::vector<int> counts(static_cast<std::size_t>(area.width()) + 1);
        for (const auto& stretch : content_->stretches) {
            if (stretch.to >= range.lower && stretch.from < range.upper) {
                ++counts[static_cast<std::size_t>(
                    std::max(0.0, (stretch.from - range.lower) / range.size() * width))];
                --counts[static_cast<std::size_t>(
                    std::min(width, ((stretch.to - range.lower) / range.size() * width) + 1))];
            }
        }
        std::partial_sum(counts.begin(), counts.end(), counts.begin());
        const double most = std::ranges::max(counts);
        for (int column = 0; column < area.width(); ++column) {
            if (counts[column] > 0) {
                painter.fillRect(area.left() + column, area.top() + 2, 1, area.height() - 4,
                                 colours.wash(Tone::plain, 0.2 + (0.7 * counts[column] / most)));
            }
        }
        painter.setPen(colours.soft);
        painter.drawText(
            QRect(area.left() - tracesScaleWidth, area.top(), tracesScaleWidth - 5, area.height()),
            Qt::AlignRight | Qt::AlignVCenter, qs(content_->stretchLabel));
    }

    void drawMarks(QCPPainter& painter, const Look& look) const {
        const auto area = x_->axisRect()->rect();
        int last = -1;
        int lastCross = -100;
        for (const auto& mark : content_->marks) {
            if (!x_->range().contains(mark.x)) {
                continue;
            }
            const auto x = static_cast<int>(x_->coordToPixel(mark.x));
            const bool lit = look.highlights(mark.item.ref);
            if (std::exchange(last, x) != x || lit) {
                painter.fillRect(x, area.top(), lit ? 2 : 1, area.height(),
                                 look.colours->wash(Tone::bad, lit ? 1 : 0.25));
            }
            if (x - lastCross > 3) {
                lastCross = x;
                drawMark(painter, QPointF(x + 0.5, area.top() - 3), 6, Tone::bad,
                         look.colours->of(Tone::bad));
            }
        }
    }

    const Traces::Content* content_;
    QCPAxis* x_;
};

} // namespace

std::unique_ptr<Drawing> drawingOf(const Traces& traces, QCPAxis& x) {
    return std::make_unique<TracesDrawing>(traces, x);
}

} // namespace faultline::plots
