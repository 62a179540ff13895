#pragma once

#include "core/base/value.h"
#include "core/present/figure.h"
#include "views/plots/colours.h"

#include <span>

class QCPAxis;

// What is drawn on a shared axis of time: its flags and its crosshair.
namespace faultline::plots {

/// The room that flags need under the plot.
inline constexpr int flagRowHeight = 12;

/// Its key is the letter on the flag.
Term termOf(AxisFlag::Kind kind);
void drawFlag(QPainter& painter, QPointF centre, AxisFlag::Kind kind, const QColor& colour,
              const Colours& colours);
void drawFlags(QPainter& painter, const QCPAxis& axis, std::span<const AxisFlag> flags,
               const Colours& colours);
/// The places of those under the mouse, with the one that is drawn first.
std::vector<std::size_t> flagsAt(QPoint position, const QCPAxis& axis, std::span<const AxisFlag> flags);

/// A line across the plot, with its time on the axis.
void drawCrosshair(QPainter& painter, const QCPAxis& axis, Time time, const Colours& colours);

} // namespace faultline::plots
