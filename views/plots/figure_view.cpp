#include "views/plots/figure_view.h"

#include "core/base/error.h"
#include "core/present/jargon.h"
#include "views/plots/enlarger.h"
#include "views/plots/export.h"
#include "views/plots/plot.h"
#include "views/plots/qt_text.h"
#include "views/plots/time_mouse.h"

namespace faultline::plots {

FigureView::FigureView(QWidget* parent)
    : QFrame(parent), plot_(new Plot(this)), enlarge_(enlargeButton(this)), toData_(new QToolButton(this)) {
    setProperty("card", true);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(2, 2, 2, 2);
    layout->addWidget(plot_);
    plot_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    plot_->setColours(Colours::of(QApplication::palette()));
    plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot_->setFocusPolicy(Qt::NoFocus);
    plot_->installEventFilter(this);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    // So that the Menu key can save it, and others move it.
    setFocusPolicy(Qt::StrongFocus);
    enlarge_->raise();
    toData_->setObjectName("zoomToData");
    toData_->setText(tr("Zoom to this plot's data"));
    toData_->hide();
    connect(toData_, &QToolButton::clicked, this, [this] { time_->frame(ownPeriod().value()); });
}

void FigureView::setFigure(Figure figure) {
    setAccessibleName(qs(figure.title));
    given_ = std::move(figure);
    ++generation_;
    // Until its finer bins arrive, the last figure looks better than this one stretched.
    if (!wantsDetail() || !plot_->sharesTime()) {
        plot_->setFigure(given_, dragged_.has_value());
    }
    showsDetail_ = wantsDetail();
    followTime();
}

void FigureView::shareTime(TimeAxis& axis) {
    time_ = &axis;
    plot_->shareTime(axis);
    new TimeMouse(*plot_, axis); // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the plot owns it.
    connect(time_, &TimeAxis::moved, this, &FigureView::followTime);
}

std::optional<Period> FigureView::ownPeriod() const {
    return std::visit(
        [this](const auto& body) -> std::optional<Period> {
            if constexpr (requires { body.x; }) {
                if (time_ != nullptr && given_.absence.empty() && body.x.scale == Axis::Scale::time) {
                    return Period{timeFromSeconds(body.x.min), timeFromSeconds(body.x.max)};
                }
            }
            return std::nullopt;
        },
        given_.body);
}

bool FigureView::wantsDetail() const {
    const auto own = ownPeriod();
    const auto shown = own ? time_->shown() : std::nullopt;
    return given_.zoomedTo && shown && shown->length() < own->length() * 3 / 4 &&
           shown->overlap(*own) > Duration();
}

void FigureView::followTime() {
    const auto own = ownPeriod();
    const auto shown = own ? time_->shown() : std::nullopt;
    // Sensors of an afternoon would be lost on the axis of a year's logs.
    toData_->setVisible(shown && own->overlap(*shown) * 25 < shown->length() && width() > 300);
    if (wantsDetail()) {
        if (isVisible()) {
            emit detailWanted([zoomedTo = given_.zoomedTo, shown] { return zoomedTo(*shown); }, generation_);
        }
    } else if (std::exchange(showsDetail_, false)) {
        plot_->setFigure(given_);
    }
}

void FigureView::showDetail(Figure detail, int generation) {
    if (generation == generation_) {
        showsDetail_ = wantsDetail();
        plot_->setFigure(showsDetail_ ? std::move(detail) : given_);
    }
}

void FigureView::showEvent(QShowEvent* event) {
    QFrame::showEvent(event);
    followTime();
}

void FigureView::resizeEvent(QResizeEvent* event) {
    QFrame::resizeEvent(event);
    enlarge_->move(width() - enlarge_->width() - 5, 5);
    toData_->adjustSize();
    toData_->move(rect().center() - toData_->rect().center());
}

void FigureView::keyPressEvent(QKeyEvent* event) {
    if (!plot_->sharesTime() || !moveByKey(*time_, *event)) {
        QFrame::keyPressEvent(event);
    }
}

void FigureView::setHighlighted(std::vector<Ref> refs) {
    plot_->setHighlighted(std::move(refs));
}
void FigureView::setBrushing(Brushing brushing) {
    brushing_ = brushing;
    plot_->setInteractions(brushing == Brushing::off ? QCP::iRangeDrag | QCP::iRangeZoom
                                                     : QCP::Interactions());
}

void FigureView::setCompact() {
    plot_->setCompact(true);
}

std::optional<QPoint> FigureView::positionOfKey(std::uint32_t key) const {
    return plot_->drawing() != nullptr ? plot_->drawing()->positionOfKey(key) : std::nullopt;
}

QPoint FigureView::positionOfX(double x) const {
    return {static_cast<int>(std::lround(plot_->xAxis->coordToPixel(x))), plot_->axisRect()->center().y()};
}

const Figure& FigureView::figure() const {
    return plot_->figure();
}
QWidget* FigureView::canvas() const {
    return plot_;
}

std::optional<QPoint> FigureView::positionOf(Ref ref) const {
    return plot_->drawing() != nullptr ? plot_->drawing()->positionOf(ref) : std::nullopt;
}

std::optional<QPoint> FigureView::positionOfGuide(std::string_view handle,
                                                  std::optional<double> value) const {
    for (const auto& guide : plot_->chart() != nullptr ? plot_->chart()->guides : std::vector<Guide>()) {
        if (guide.handle == handle) {
            const auto* axis = guide.along == Guide::Along::x ? plot_->xAxis : plot_->yAxis;
            const auto at = static_cast<int>(std::lround(axis->coordToPixel(value.value_or(guide.at))));
            const auto centre = plot_->axisRect()->center();
            return guide.along == Guide::Along::x ? QPoint(at, centre.y()) : QPoint(centre.x(), at);
        }
    }
    return std::nullopt;
}

bool FigureView::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    switch (event->type()) {
    case QEvent::MouseButtonPress: return mouse->button() != Qt::LeftButton || press(*mouse);
    case QEvent::MouseMove: return moveTo(mouse->pos(), mouse->buttons().testFlag(Qt::LeftButton));
    case QEvent::MouseButtonRelease: return mouse->button() == Qt::LeftButton && release(mouse->pos());
    case QEvent::MouseButtonDblClick:
        plot_->resetZoom();
        if (brushing_ != Brushing::off) {
            emit brushCleared();
        }
        return true;
    case QEvent::Wheel: return !plot_->zooms();
    // QCustomPlot lets no event of the mouse through to its parent.
    case QEvent::ContextMenu: contextMenuEvent(dynamic_cast<QContextMenuEvent*>(event)); return true;
    case QEvent::Leave: plot_->setActiveHandle(dragged_ ? dragged_->handle : ""); return false;
    default: return false;
    }
}

bool FigureView::press(const QMouseEvent& mouse) {
    const auto position = mouse.pos();
    pressedAt_ = position;
    dragHasMoved_ = false;
    if (const auto* guide = plot_->chart() != nullptr ? plot_->drawing()->guideAt(position) : nullptr) {
        dragged_ = *guide;
    }
    sweeping_ = !dragged_ && brushing_ != Brushing::off && plot_->drawing() != nullptr &&
                plot_->axisRect()->rect().contains(position) &&
                (!plot_->sharesTime() || mouse.modifiers().testFlag(Qt::ShiftModifier));
    // Inside a selection that covers most of the axis, a drag more likely means a narrower one.
    const auto& selected = figure().selected;
    const double x = plot_->xAxis->pixelToCoord(position.x());
    const bool carries = brushing_ == Brushing::live && selected && x > selected->first &&
                         x < selected->second &&
                         selected->second - selected->first < plot_->xAxis->range().size() / 2;
    carried_ = carries ? selected : std::nullopt;
    return dragged_ || sweeping_ || !plot_->zooms() || plot_->sharesTime();
}

QRect FigureView::sweptTo(QPoint position) const {
    // A horizontal drag selects every row, and a vertical one the whole time range.
    constexpr int slack = 8;
    const auto area = plot_->axisRect()->rect();
    auto swept = QRect::span(pressedAt_, position).intersected(area);
    if (brushing_ == Brushing::items) {
        return swept;
    }
    if (swept.height() < slack || plot_->drawing()->nodesBetween(swept.top(), swept.bottom()).empty()) {
        swept.setTop(area.top());
        swept.setBottom(area.bottom());
    } else if (swept.width() < slack) {
        swept.setLeft(area.left());
        swept.setRight(area.right());
    }
    return swept;
}

Brush FigureView::brushTo(QPoint position) const {
    const auto* axis = plot_->xAxis;
    if (carried_) {
        const double step =
            std::min(std::max(axis->pixelToCoord(position.x()) - axis->pixelToCoord(pressedAt_.x()),
                              axis->range().lower - carried_->first),
                     axis->range().upper - carried_->second);
        return {carried_->first + step, carried_->second + step};
    }
    const auto swept = sweptTo(position);
    auto nodes = plot_->drawing()->nodesBetween(swept.top(), swept.bottom());
    const bool onlyRows = !nodes.empty() && swept.width() == plot_->axisRect()->width();
    return {onlyRows ? 0 : axis->pixelToCoord(swept.left()),
            onlyRows ? 0 : axis->pixelToCoord(swept.right() + 1), std::move(nodes)};
}

void FigureView::sweepTo(QPoint position) {
    if (plot_->drawing() == nullptr || (!dragHasMoved_ && (position - pressedAt_).manhattanLength() < 4)) {
        return;
    }
    if (!std::exchange(dragHasMoved_, true)) {
        QToolTip::hideText();
        emit dragStarted();
    }
    if (brushing_ == Brushing::live) {
        emit brushed(brushTo(position));
    } else {
        plot_->setSweep(sweptTo(position));
    }
}

bool FigureView::moveTo(QPoint position, bool buttonDown) {
    if (sweeping_) {
        sweepTo(position);
        return true;
    }
    if (!dragged_) {
        if (!buttonDown) {
            explain(position);
        }
        return false;
    }
    // A press that never moves is a click on whatever lies under the line.
    if (!dragHasMoved_ && (position - pressedAt_).manhattanLength() < 2) {
        return true;
    }
    if (!std::exchange(dragHasMoved_, true)) {
        QToolTip::hideText();
        emit dragStarted();
    }
    const bool alongX = dragged_->along == Guide::Along::x;
    const auto* axis = alongX ? plot_->xAxis : plot_->yAxis;
    emit guideDragged(dragged_->handle, std::clamp(axis->pixelToCoord(alongX ? position.x() : position.y()),
                                                   axis->range().lower, axis->range().upper));
    return true;
}

bool FigureView::release(QPoint position) {
    const bool wasOnGuide = std::exchange(dragged_, std::nullopt).has_value();
    const bool wasSweeping = std::exchange(sweeping_, false);
    if (dragHasMoved_ && wasSweeping && plot_->drawing() != nullptr) {
        plot_->setSweep(std::nullopt);
        if (brushing_ == Brushing::items) {
            emit itemsPicked(plot_->drawing()->itemsIn(sweptTo(position)));
        } else {
            emit brushed(brushTo(position));
        }
    }
    if (std::exchange(dragHasMoved_, false)) {
        plot_->setFigure(figure());
        emit dragFinished();
    } else if ((position - pressedAt_).manhattanLength() < 4 && plot_->drawing() != nullptr) {
        const auto item = plot_->drawing()->itemAt(position);
        if (item && item->ref) {
            emit picked(item->ref);
        }
        emit itemsPicked(item ? std::vector{*item} : std::vector<Item>());
    }
    return wasOnGuide || wasSweeping;
}

void FigureView::explain(QPoint position) {
    const auto* guide = plot_->chart() != nullptr ? plot_->drawing()->guideAt(position) : nullptr;
    const auto item = plot_->drawing() != nullptr ? plot_->drawing()->itemAt(position) : std::nullopt;
    plot_->setActiveHandle(guide != nullptr ? guide->handle : "");
    if (guide != nullptr) {
        plot_->setCursor(guide->along == Guide::Along::x ? Qt::SplitHCursor : Qt::SplitVCursor);
    } else {
        const auto usual = brushing_ == Brushing::off ? Qt::ArrowCursor : Qt::CrossCursor;
        plot_->setCursor(item && item->ref && brushing_ == Brushing::off ? Qt::PointingHandCursor : usual);
    }
    QString text;
    if (item && item->key != Item::noKey && figure().explain) {
        text = plainTooltip(figure().explain(item->key).text()).replace("pre-wrap", "pre");
    } else if (guide != nullptr) {
        text = plainTooltip(withMeanings("Drag this line to change the threshold.", guide->label));
    } else if (plot_->header().isOnCutTitle(position)) {
        text = plainTooltip(figure().title);
    }
    QToolTip::showText(plot_->mapToGlobal(position), text, plot_);
}

void FigureView::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        plot_->setColours(Colours::of(QApplication::palette()));
    }
    QFrame::changeEvent(event);
}

void FigureView::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction(tr("Save as PNG…"), this, [this] { save("png"); });
    menu->addAction(tr("Save as PDF…"), this, [this] { save("pdf"); });
    menu->addAction(tr("Copy the picture"), this, [this] {
        QApplication::clipboard()->setImage(
            QImage::fromData(QByteArray::fromStdString(paintPng(asShown(), size().expandedTo({640, 360})))));
    });
    menu->addSeparator();
    if (plot_->sharesTime()) {
        menu->addAction(toData_->text(), toData_, &QToolButton::click);
        menu->addAction(tr("Show all the time"), this, [this] { time_->show(std::nullopt); });
    } else {
        menu->addAction(tr("Reset zoom"), this, [this] { plot_->resetZoom(); })->setEnabled(plot_->zooms());
    }
    menu->addAction(tr("Fill the window, or go back"), enlarge_, &QToolButton::click)
        ->setEnabled(enlarge_->isEnabled());
    menu->popup(event->globalPos());
}

Figure FigureView::asShown() const {
    auto shown = figure();
    std::visit(
        [this](auto& body) {
            // A heat map's axis also places its columns.
            if constexpr (requires { body.x; } && !requires { body.columns; }) {
                body.x.min = plot_->xAxis->range().lower;
                body.x.max = plot_->xAxis->range().upper;
            }
        },
        shown.body);
    return shown;
}

void FigureView::save(const QString& ending) {
    QFileDialog dialog(this, tr("Save plot"), "plot." + ending, "*." + ending);
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(ending);
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    try {
        saveFigure(asShown(), size().expandedTo({640, 360}), pathOf(dialog.selectedFiles().value(0)));
    } catch (const Error& error) {
        QMessageBox::warning(this, tr("Save plot"), plainTooltip(error.what()));
    }
}

} // namespace faultline::plots
