#pragma once

#include "core/features/telemetry/present/describe.h"

namespace faultline::telemetry {

// Figures over time.

/// One of each kind, for a first look: power, temperature, load, CPU time and the worst events.
std::vector<std::size_t> leadingSignals(const Frame& frame);
/// One member's metrics, with its failures and its jobs.
Figure traces(const FramePtr& frame, std::size_t member, std::span<const std::size_t> metrics);
/// These two need a frame at the system level.
Figure dailyCpuTime(const FramePtr& frame);
Figure dailyEvents(const FramePtr& frame);
Figure courseFigure(const Course& course);

// Distributions.

/// A histogram of one signal's values, over all bins and members.
Figure distribution(const Frame& frame, std::size_t signal);
Figure distribution(const MemberPairs& paired);
/// Histograms of the jobs' CPU time, run time, cores and queue time, for a system-level frame.
std::vector<Figure> jobDistributions(const Frame& frame);
/// The times between events, longest first, for a system-level frame.
Figure rankPlot(const Frame& frame);

// Figures of one quantity against another.

/// As many signals as the correlation matrix has room for, including `wanted`, in order.
std::vector<std::size_t> signalsForMatrix(const Frame& frame, std::span<const std::size_t> wanted);
/// A cell's key is its index in Correlations::pairs.
Figure matrixFigure(const CorrelationsPtr& correlations, double alpha, std::optional<std::size_t> marked);
Figure scatter(const FramePtr& frame, const Coefficient& coefficient, double alpha);
Figure lagFigure(const Frame& frame, const Lagged& lagged);
Figure peerFigure(const Comparison& comparison);

/// A linear axis with some room beyond both ends.
Axis axisAround(std::string label, double least, double greatest);
/// A figure that says why it is empty.
Figure absent(std::string title, std::string why);
/// "412.5 W".
std::string inUnit(double value, const Signal& signal);

} // namespace faultline::telemetry
