#pragma once

#include "core/model/figure.h"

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
    const Figure& figure() const;

    /// The widget that takes the mouse, and places in it.
    QWidget* canvas() const;
    std::optional<QPoint> positionOf(Ref ref) const;
    /// Where the line with this handle would lie at `value`, or lies now.
    std::optional<QPoint> positionOfGuide(std::string_view handle,
                                          std::optional<double> value = std::nullopt) const;

    QSize sizeHint() const override { return {320, 220}; }
    QSize minimumSizeHint() const override { return {170, 130}; }

signals:
    void picked(faultline::Ref ref);
    void dragStarted();
    void guideDragged(const std::string& handle, double value);
    void dragFinished();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    bool press(QPoint position);
    bool moveTo(QPoint position, bool buttonDown);
    bool release(QPoint position);
    void explain(QPoint position);
    void save(const QString& ending);

    Plot* plot_;
    std::optional<Guide> dragged_;
    bool dragHasMoved_ = false;
    QPoint pressedAt_;
};

} // namespace faultline::plots
