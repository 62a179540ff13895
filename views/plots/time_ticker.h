#pragma once

class QCPAxis;

namespace faultline {
struct Axis;
}

namespace faultline::plots {

/// Gives an axis of seconds since 1970 ticks at round UTC times, and adds its start to its label.
void tickAsTime(QCPAxis& axis, const Axis& wanted);

/// Gives duration ticks to an axis of the logarithm of seconds.
void tickAsDuration(QCPAxis& axis);

} // namespace faultline::plots
