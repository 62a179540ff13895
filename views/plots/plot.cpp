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
/// On screen, the corner holds the button that enlarges the plot.
constexpr int roomForButton = 18;
constexpr int leastHeightWithLabel = 240;

} // namespace

/// Paints the title, the legend and the figure's own drawing among QCustomPlot's layers.
class Plot::Body : public QCPLayerable {
public:
    explicit Body(Plot* plot) : QCPLayerable(plot, "legend"), plot_(plot) {}

protected:
    void applyDefaultAntialiasingHint(QCPPainter* painter) const override { painter->setAntialiasing(false); }

    void draw(QCPPainter* painter) override {
        plot_->header_.draw(*painter, *plot_->colours_);
        painter->setFont(sized(plot_->font(), 10));
        painter->setPen(plot_->colours_->soft);
        const auto area = plot_->axisRect()->rect();
        if (plot_->drawing_ && !area.isEmpty()) {
            plot_->drawing_->draw(*painter, area,
                                  {plot_->colours_, plot_->highlighted_, plot_->activeHandle_});
            plot_->drawSelection(*painter, area);
            drawFlags(*painter, *plot_->xAxis, plot_->flags(), *plot_->colours_);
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
    drawing_ = std::visit(
        [this](const auto& body) {
            if constexpr (requires { drawingOf(body); }) {
                return drawingOf(body);
            } else if constexpr (requires { drawingOf(body, *xAxis); }) {
                return drawingOf(body, *xAxis);
            } else {
                return drawingOf(body, *xAxis, *yAxis);
            }
        },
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
    invalidate();
}

int Plot::leftMargin() const {
    // The strip's axis keeps its place as the counts change, or it would move under the mouse.
    static constexpr int roomForCounts = 62;
    const QFontMetrics metrics(sized(font(), 10));
    const auto forLabels = [this](int wanted) {
        return padding + std::min(wanted, std::max(viewport().width() / 4, 84));
    };
    return std::visit(
        Overloaded{
            [&](const Matrix& body) { return forLabels(matrixLabelWidth(body, metrics)); },
            [&](const HeatMap& body) { return forLabels(RowsDrawing::labelWidth(body.rows, metrics)); },
            [&](const Lanes& body) { return forLabels(RowsDrawing::labelWidth(body.rows, metrics)); },
            [](const Traces&) { return padding + tracesScaleWidth; },
            [this](const auto&) { return compact_ ? roomForCounts : padding; }},
        figure_.body);
}

void Plot::updateLayout() {
    const auto whole = viewport();
    header_ = Header(figure_, compact_ ? flags() : std::span<const AxisFlag>(), font(),
                     {whole.left() + padding, whole.top(),
                      whole.width() - (2 * padding) - (parentWidget() != nullptr ? roomForButton : 0),
                      (compact_ ? compactHeaderHeight : headerHeight) - 2});
    xAxis->setTickLabelPadding(flags().empty() ? 3 : flagRowHeight - 1);
    // The bar above the pages names the zone and the range too.
    if (sharesTime() && whole.height() < leastHeightWithLabel) {
        xAxis->setLabel({});
    }
    if (compact_) {
        for (auto* axis : {xAxis, yAxis}) {
            axis->setLabel({});
            axis->setPadding(2);
        }
    }
    axisRect()->setMinimumMargins({leftMargin(), header_.bottom() + 3 - whole.top(), padding + 6,
                                   std::holds_alternative<Grid>(figure_.body) ? padding / 2 : padding});
    // Ticks are chosen before the layout, by the size that the last one gave.
    const auto before = axisRect()->rect();
    QCustomPlot::updateLayout();
    if (axisRect()->rect() != before) {
        QCustomPlot::updateLayout();
    }
}

void Plot::shareTime(TimeAxis& axis) {
    time_ = &axis;
    connect(time_, &TimeAxis::moved, this, &Plot::followTime);
    connect(time_, &TimeAxis::flagsChanged, this, [this] {
        if (sharesTime()) {
            invalidate();
        }
    });
    connect(time_, &TimeAxis::crosshairMoved, this, [this] {
        if (sharesTime()) {
            update();
        }
    });
}

bool Plot::sharesTime() const {
    return time_ != nullptr && time_->shown() && drawing_ && axes_ && axes_->first.scale == Axis::Scale::time;
}

void Plot::followTime() {
    if (sharesTime()) {
        showPeriod(*xAxis, axes_->first, *time_->shown());
        invalidate();
    }
}

std::span<const AxisFlag> Plot::flags() const {
    // In a narrow plot they would be one smear.
    constexpr int leastWidth = 300;
    return sharesTime() && viewport().width() >= leastWidth ? time_->flags() : std::span<const AxisFlag>();
}

std::vector<std::size_t> Plot::flagsAt(QPoint position) const {
    return plots::flagsAt(position, *xAxis, flags());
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
        followTime();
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
            return static_cast<int>(
                std::clamp<double>(xAxis->coordToPixel(x), area.left() - 3, area.right() + 3));
        };
        chosen = QRect(QPoint(pixel(figure_.selected->first), area.top()),
                       QPoint(pixel(figure_.selected->second), area.bottom()));
    }
    if (!chosen) {
        return;
    }
    painter.save();
    painter.setClipRect(area.adjusted(0, -1, 1, 1));
    auto veil = colours_->surface;
    veil.setAlpha(160);
    for (const auto& part : QRegion(area).subtracted(*chosen)) {
        painter.fillRect(part, veil);
    }
    painter.setPen(QPen(colours_->of(Tone::accent), 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(*chosen);
    painter.restore();
}

void Plot::invalidate() {
    stale_ = true;
    update();
}

void Plot::resizeEvent(QResizeEvent* /*event*/) {
    // QCustomPlot would replot at once, also a plot that is hidden or has no room.
    setViewport(rect());
    followTime();
    invalidate();
}

void Plot::paintEvent(QPaintEvent* event) {
    if (std::exchange(stale_, false)) {
        // Updates are disabled because replot() would request the paint that is already in progress.
        setAttribute(Qt::WA_UpdatesDisabled);
        replot(rpQueuedRefresh);
        setAttribute(Qt::WA_UpdatesDisabled, false);
    }
    QCustomPlot::paintEvent(event);
    // Over the finished picture, so that moving the mouse replots nothing.
    if (sharesTime() && time_->crosshair()) {
        QPainter painter(this);
        drawCrosshair(painter, *xAxis, *time_->crosshair(), *colours_);
    }
}

} // namespace faultline::plots
