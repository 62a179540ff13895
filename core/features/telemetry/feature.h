#pragma once

#include "core/features/feature.h"
#include "core/features/telemetry/present/describe.h"

namespace faultline::telemetry {

extern const Feature feature;

ReadingsPtr readingsFor(const Request& request);
/// At the level that the settings choose. Samples are unpacked when they are first asked for.
FramePtr frameFor(const Request& request);
FramePtr frameFor(const Request& request, std::string_view level);

CorrelationsPtr correlationsFor(const Request& request, const FramePtr& frame,
                                const std::vector<std::size_t>& metrics);
MemberPairsPtr memberPairsFor(const Request& request, const FramePtr& frame, std::size_t signal);
/// These two are at the chosen level or, if that is the system, at the finest that has each metric.
ComparisonsPtr peersFor(const Request& request);
CoursesPtr coursesFor(const Request& request);
/// Over the whole case, and whatever level is chosen, as the verdicts compare them.
ComparisonsPtr peersOfWholeCase(const Request& request);

using PeerOutliersPtr = std::shared_ptr<const std::vector<PeerOutlier>>;
/// The GPUs, nodes and other components that run hot or draw odd power, over the whole case and whatever
/// level is chosen.
PeerOutliersPtr peerOutliersFor(const Request& request);
/// The frame must have metrics. With `metrics`, only those are correlated. Lags are slow to find, and only
/// the `mostLags` strongest pairs get them.
Findings findingsFor(const Request& request, std::vector<std::size_t> metrics = {},
                     std::size_t mostLags = SIZE_MAX);

} // namespace faultline::telemetry
