#include "views/plots/plot.h"

#include "core/base/ranges.h"
#include "core/base/value.h"
#include "views/plots/axis.h"
#include "views/plots/qt_text.h"
#include "views/plots/rows_drawing.h"

namespace faultline::plots {
namespace {

constexpr int padding = 10;
constexpr int headerHeight = 30;
constexpr int compactHeaderHeight = 22;
constexpr int legendRowHeight = 20;

QFont sized(QFont font, int pixels, QFont::Weight weight = QFont::Normal) {
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

} // namespace

/// Paints the title, the legend and the figure's own drawing among QCustomPlot's layers.
class Plot::Body : public QCPLayerable {
public:
    explicit Body(Plot* plot) : QCPLayerable(plot, "legend"), plot_(plot) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

    void draw(QCPPainter* painter) override {
        plot_->drawHeader(*painter);
        const auto area = plot_->axisRect()->rect();
        if (plot_->drawing_ && !area.isEmpty()) {
            plot_->drawing_->draw(*painter, area,
                                  {plot_->colours_, plot_->highlighted_, plot_->activeHandle_});
            plot_->drawSelection(*painter, area);
        } else {
            painter->setFont(sized(plot_->font(), 12));
            painter->drawText(area, Qt::AlignCenter | Qt::TextWordWrap, qs(plot_->figure_.absence));
        }
    }

private:
    Plot* plot_;
};

Plot::Plot(QWidget* parent) : QCustomPlot(parent) {
    new Body(this); // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the plot owns its layerables.
    layer("overlay")->setMode(QCPLayer::lmLogical);
    for (auto* axis : {xAxis, yAxis}) {
        axis->setTickLabelFont(sized(font(), 10));
        axis->setLabelFont(sized(font(), 11));
        axis->setTickLength(0, 3);
        axis->setSubTicks(false);
        axis->setLabelPadding(3);
        axis->setTickLabelPadding(3);
        axis->setPadding(padding - 2);
        axis->setNumberFormat("g");
    }
    setColours(*colours_);
    setFigure({});
}

void Plot::setFigure(Figure figure, bool holdAxes) {
    figure_ = std::move(figure);
    QMargins margins(padding, compact_ ? compactHeaderHeight : headerHeight, padding + 2,
                     padding + (figure_.legend.empty() ? 0 : legendRowHeight));
    const auto makeRoomFor = [&](std::span<const NodeRow> rows) {
        margins.setLeft(padding + RowsDrawing::labelWidth(rows, QFontMetrics(sized(font(), 10))));
        margins.setBottom(padding);
    };
    drawing_ = std::visit(
        Overloaded{[&](const Chart& body) {
                       margins.setBottom(padding);
                       return drawingOf(body, *xAxis, *yAxis);
                   },
                   [&](const Matrix& body) {
                       margins.setLeft(padding + matrixLabelWidth(body, QFontMetrics(sized(font(), 10))));
                       return drawingOf(body, *xAxis, *yAxis);
                   },
                   [&](const HeatMap& body) {
                       makeRoomFor(body.rows);
                       return drawingOf(body, *xAxis);
                   },
                   [&](const Lanes& body) {
                       makeRoomFor(body.rows);
                       return drawingOf(body, *xAxis);
                   },
                   [&](const Grid& body) {
                       margins.setBottom(padding / 2);
                       return drawingOf(body);
                   },
                   [&](const Traces& body) {
                       margins.setLeft(padding + tracesScaleWidth);
                       margins.setBottom(padding);
                       return drawingOf(body, *xAxis);
                   },
                   [](const auto& body) { return drawingOf(body); }},
        figure_.body);
    if (!figure_.absence.empty()) {
        drawing_.reset();
    }
    // New results on the same axes keep the user's zoom.
    if (!holdAxes && axes_ != wantedAxes()) {
        resetZoom();
    }
    xAxis->setVisible(wantedAxes().has_value() && !std::holds_alternative<Matrix>(figure_.body));
    yAxis->setVisible(chart() != nullptr);
    if (compact_) {
        // The axis keeps its place as the counts change, or it would move under the mouse.
        constexpr int roomForCounts = 56;
        margins.setLeft(roomForCounts);
        for (auto* axis : {xAxis, yAxis}) {
            axis->setLabel({});
            axis->setPadding(2);
        }
    }
    axisRect()->setMinimumMargins(margins);
    invalidate();
}

std::optional<std::pair<Axis, Axis>> Plot::wantedAxes() const {
    const auto axesOf = Overloaded{[](const Chart& body) { return std::pair(body.x, body.y); },
                                   [](const Matrix& body) {
                                       const Axis members{"", 0, static_cast<double>(body.members.size())};
                                       return std::pair(members, members);
                                   },
                                   [](const HeatMap& body) { return std::pair(body.x, Axis()); },
                                   [](const Lanes& body) { return std::pair(body.x, Axis()); },
                                   [](const Traces& body) { return std::pair(body.x, Axis()); },
                                   [](const auto&) { return std::nullopt; }};
    return drawing_ ? std::visit<decltype(axes_)>(axesOf, figure_.body) : std::nullopt;
}

void Plot::resetZoom() {
    axes_ = wantedAxes();
    if (axes_) {
        configureAxis(*xAxis, axes_->first);
        configureAxis(*yAxis, axes_->second);
        yAxis->setRangeReversed(chart() == nullptr);
        invalidate();
    }
}

void Plot::setColours(const Colours& colours) {
    colours_ = &colours;
    setBackground(colours.surface);
    for (auto* axis : {xAxis, yAxis}) {
        axis->setBasePen(QPen(colours.rule.darker(115)));
        axis->setTickPen(QPen(colours.rule.darker(115)));
        axis->setTickLabelColor(colours.soft);
        axis->setLabelColor(colours.soft);
        axis->grid()->setPen(QPen(colours.wash(Tone::plain, 0.12)));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    invalidate();
}

void Plot::setHighlighted(std::vector<Ref> refs) {
    if (refs != highlighted_) {
        highlighted_ = std::move(refs);
        invalidate();
    }
}

void Plot::setActiveHandle(std::string handle) {
    if (handle != activeHandle_) {
        activeHandle_ = std::move(handle);
        invalidate();
    }
}

void Plot::setSweep(std::optional<QRect> sweep) {
    sweep_ = sweep;
    invalidate();
}

void Plot::drawSelection(QCPPainter& painter, const QRect& area) const {
    auto chosen = sweep_;
    if (!chosen && figure_.selected) {
        const auto pixel = [&](double x) {
            return static_cast<int>(std::clamp<double>(xAxis->coordToPixel(x), area.left(), area.right()));
        };
        chosen = QRect(QPoint(pixel(figure_.selected->first), area.top()),
                       QPoint(pixel(figure_.selected->second), area.bottom()));
    }
    if (!chosen) {
        return;
    }
    auto veil = colours_->surface;
    veil.setAlpha(160);
    for (const auto& part : QRegion(area).subtracted(*chosen)) {
        painter.fillRect(part, veil);
    }
    painter.setPen(QPen(colours_->of(Tone::accent), 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(*chosen);
}

void Plot::invalidate() {
    stale_ = true;
    update();
}

void Plot::paintEvent(QPaintEvent* event) {
    if (std::exchange(stale_, false)) {
        // Updates are disabled because replot() would request the paint that is already in progress.
        setAttribute(Qt::WA_UpdatesDisabled);
        replot(rpQueuedRefresh);
        setAttribute(Qt::WA_UpdatesDisabled, false);
    }
    QCustomPlot::paintEvent(event);
}

void Plot::drawHeader(QCPPainter& painter) const {
    const auto header = QRect(viewport().topLeft(),
                              QSize(viewport().width(), (compact_ ? compactHeaderHeight : headerHeight) - 2))
                            .adjusted(padding, 0, -padding, 0);
    painter.setFont(sized(font(), 12, QFont::DemiBold));
    painter.setPen(colours_->ink);
    const auto title = painter.fontMetrics().elidedText(qs(figure_.title), Qt::ElideRight, header.width());
    painter.drawText(header, Qt::AlignVCenter, title);
    const int titleEnd = header.left() + painter.fontMetrics().horizontalAdvance(title);

    painter.setFont(sized(font(), 10));
    painter.setPen(colours_->soft);
    const auto widthOf = [&](const LegendEntry& entry) {
        return painter.fontMetrics().horizontalAdvance(qs(entry.label)) + 21;
    };
    const int total = sumOf(figure_.legend, widthOf) - 8;
    // Beside the title of a figure with an axis, if there is room; under anything else.
    const bool beside = xAxis->visible() || std::holds_alternative<Grid>(figure_.body);
    QPoint at = beside ? QPoint(header.right() - total, header.center().y())
                       : QPoint(header.left(), viewport().bottom() - padding - 4);
    if (!drawing_ || (beside && at.x() < titleEnd + 10)) {
        return;
    }
    for (const auto& entry : figure_.legend) {
        drawMark(painter, at + QPointF(4, 1), 8, entry.tone, colours_->of(entry.tone));
        painter.drawText(QRect(at.x() + 12, at.y() - 7, widthOf(entry), 16), Qt::AlignVCenter,
                         qs(entry.label));
        at.rx() += widthOf(entry);
    }
}

} // namespace faultline::plots
