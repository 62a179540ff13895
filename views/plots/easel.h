#pragma once

#include "core/present/figure.h"

#include <QRectF>

#include <memory>

class QCPPainter;
class QPaintDevice;
class QPainter;

namespace faultline::plots {

/// A painter that can also draw figures: as vectors, if its device is a PDF. It needs the GUI thread.
class Easel {
public:
    explicit Easel(QPaintDevice& device);
    ~Easel();

    QPainter& painter();
    /// Draws in the light theme, with everything `scale` times its size on screen.
    void draw(const Figure& figure, const QRectF& place, double scale);

private:
    std::unique_ptr<QCPPainter> painter_;
};

} // namespace faultline::plots
