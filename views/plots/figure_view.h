#pragma once

#include "core/present/figure.h"

#include <QFrame>

class QToolButton;

namespace faultline::plots {

class Plot;
class TimeAxis;

/// A figure on screen: hover for values, click to pick, drag its lines, wheel to zoom, right-click to save.
class FigureView : public QFrame {
    Q_OBJECT

public:
    explicit FigureView(QWidget* parent = nullptr);

    void setFigure(Figure figure);
    void setHighlighted(std::vector<Ref> refs);
    /// What a drag does in place of panning: it selects a range of the x axis, and of the rows if there are
    /// any. On the shared axis of time, that takes Shift.
    enum class Brushing : std::uint8_t {
        off,
        /// brushed() is emitted as the mouse moves, and the selected range can be dragged along.
        live,
        /// brushed() waits for the release, for a figure that would zoom to the selection under the mouse.
        onRelease,
        /// itemsPicked() gives what lies in the rectangle.
        items
    };
    void setBrushing(Brushing brushing);
    /// Puts each figure that has time along it on this axis.
    void shareTime(TimeAxis& axis);
    /// The answer to detailWanted().
    void showDetail(Figure detail, int generation);
    /// For a thin strip: hides the axis labels, whose information the title must give.
    void setCompact();
    const Figure& figure() const;

    /// The widget that receives mouse events. The positions below are in its coordinates.
    QWidget* canvas() const;
    std::optional<QPoint> positionOf(Ref ref) const;
    /// The position of the guide with this handle, or where it would be at `value`.
    std::optional<QPoint> positionOfGuide(std::string_view handle,
                                          std::optional<double> value = std::nullopt) const;

    std::optional<QPoint> positionOfKey(std::uint32_t key) const;
    /// Halfway up, at this value of the x axis.
    QPoint positionOfX(double x) const;

    QSize sizeHint() const override { return {320, 220}; }
    QSize minimumSizeHint() const override { return {150, 110}; }

signals:
    void picked(faultline::Ref ref);
    /// Emitted after picked() for a click, or for a drag over items. Empty for a click on nothing.
    void itemsPicked(const std::vector<faultline::Item>& items);
    void dragStarted();
    void guideDragged(const std::string& handle, double value);
    void dragFinished();
    void brushed(const faultline::Brush& brush);
    /// Emitted for a double click.
    void brushCleared();
    /// The figure has finer bins for the period on show. `work` is for another thread.
    void detailWanted(const std::function<faultline::Figure()>& work, int generation);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// The time that the figure covers. Absent unless it is on the shared axis.
    std::optional<Period> ownPeriod() const;
    bool wantsDetail() const;
    void followTime();
    /// With the x axis as it is zoomed.
    Figure asShown() const;
    bool press(const QMouseEvent& mouse);
    bool moveTo(QPoint position, bool buttonDown);
    bool release(QPoint position);
    void sweepTo(QPoint position);
    QRect sweptTo(QPoint position) const;
    Brush brushTo(QPoint position) const;
    void explain(QPoint position);
    void save(const QString& ending);

    Plot* plot_;
    QToolButton* enlarge_;
    QToolButton* toData_;
    TimeAxis* time_ = nullptr;
    /// As setFigure() gave it, and how many it has given. The plot may show finer bins of it.
    Figure given_;
    int generation_ = 0;
    bool showsDetail_ = false;
    std::optional<Guide> dragged_;
    bool dragHasMoved_ = false;
    Brushing brushing_ = Brushing::off;
    bool sweeping_ = false;
    /// The selected range, while it is being dragged along.
    std::optional<std::pair<double, double>> carried_;
    QPoint pressedAt_;
};

} // namespace faultline::plots
