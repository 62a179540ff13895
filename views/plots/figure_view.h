#pragma once

#include "core/present/figure.h"

#include <QFrame>

namespace faultline::plots {

class Plot;

/// A figure on screen: hover for values, click to pick, drag its lines, wheel to zoom, right-click to save.
class FigureView : public QFrame {
    Q_OBJECT

public:
    explicit FigureView(QWidget* parent = nullptr);

    void setFigure(Figure figure);
    void setHighlighted(std::vector<Ref> refs);
    /// What a drag does in place of panning: sweep out a stretch of the x axis, and the rows if there are
    /// any.
    enum class Brushing : std::uint8_t {
        off,
        /// brushed() follows the mouse, and the selected stretch can be dragged along.
        live,
        /// For a figure that zooms to the selection, and so would move under the mouse.
        onRelease,
        /// itemsPicked() gives what lies in the rectangle.
        items
    };
    void setBrushing(Brushing brushing);
    /// After setBrushing(), which turns that off.
    void zoomByWheel();
    /// For a strip: the title does the work of the axes' labels.
    void setCompact();
    const Figure& figure() const;

    /// The widget that takes the mouse, and places in it.
    QWidget* canvas() const;
    std::optional<QPoint> positionOf(Ref ref) const;
    /// Where the line with this handle would lie at `value`, or lies now.
    std::optional<QPoint> positionOfGuide(std::string_view handle,
                                          std::optional<double> value = std::nullopt) const;

    std::optional<QPoint> positionOfKey(std::uint32_t key) const;
    /// Halfway up, at this value of the x axis.
    QPoint positionOfX(double x) const;

    QSize sizeHint() const override { return {320, 220}; }
    QSize minimumSizeHint() const override { return {170, 130}; }

signals:
    void picked(faultline::Ref ref);
    /// By a click, after picked(), or by sweeping them up. Empty for a click on nothing.
    void itemsPicked(const std::vector<faultline::Item>& items);
    void dragStarted();
    void guideDragged(const std::string& handle, double value);
    void dragFinished();
    void brushed(const faultline::Brush& brush);
    /// By a double click.
    void brushCleared();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    bool press(QPoint position);
    bool moveTo(QPoint position, bool buttonDown);
    bool release(QPoint position);
    void sweepTo(QPoint position);
    QRect sweptTo(QPoint position) const;
    Brush brushTo(QPoint position) const;
    void explain(QPoint position);
    void save(const QString& ending);

    Plot* plot_;
    std::optional<Guide> dragged_;
    bool dragHasMoved_ = false;
    Brushing brushing_ = Brushing::off;
    bool sweeping_ = false;
    /// The selected stretch, while it is being dragged along.
    std::optional<std::pair<double, double>> carried_;
    QPoint pressedAt_;
};

} // namespace faultline::plots
