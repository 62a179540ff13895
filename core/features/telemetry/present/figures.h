#pragma once

#include "core/features/telemetry/present/describe.h"

namespace faultline::telemetry {

// Over time.

/// One of each kind, for a first look: power, temperature, load, CPU time and the worst events.
std::vector<std::size_t> leadingSignals(const Frame& frame);
/// One member's metrics, with its failures and its jobs.
Figure traces(const FramePtr& frame, std::size_t member, std::span<const std::size_t> metrics);
/// These two take a frame of the system.
Figure dailyCpuTime(const FramePtr& frame);
Figure dailyEvents(const FramePtr& frame);
Figure courseFigure(const Course& course);

// Distributions.

/// Of one signal's values, in all the bins of all the members.
Figure distribution(const Frame& frame, std::size_t signal);
Figure distribution(const MemberPairs& paired);
/// Of the jobs of a frame of the system: CPU time, run time, cores and queue time.
std::vector<Figure> jobDistributions(const Frame& frame);
/// The times between the events of a frame of the system, longest first.
Figure rankPlot(const Frame& frame);

// One thing against another.

/// As many as a matrix has room for, `wanted` among them, in order.
std::vector<std::size_t> signalsForMatrix(const Frame& frame, std::span<const std::size_t> wanted);
/// A cell's key is its place in Correlations::pairs.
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
