#pragma once

#include "core/present/figure.h"

class QCPAxis;

namespace faultline::plots {

/// Sets an axis's scale, ticks, label and range.
void configureAxis(QCPAxis& axis, const Axis& wanted);

} // namespace faultline::plots
