#pragma once

#include "core/present/figure.h"

class QCPAxis;

namespace faultline::plots {

/// Sets an axis's scale, ticks, label and range.
void configureAxis(QCPAxis& axis, const Axis& wanted);
/// Moves an axis of time, and names its zone and its start in the label.
void showPeriod(QCPAxis& axis, const Axis& described, const Period& period);

} // namespace faultline::plots
