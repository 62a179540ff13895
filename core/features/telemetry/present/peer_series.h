// The proof that a component is unlike its peers.
#pragma once

#include "core/features/telemetry/peers.h"
#include "core/findings/proof.h"
#include "core/present/figure.h"
#include "core/present/section.h"

namespace faultline::telemetry {

/// An index into Frame::members: the named component, unless the focus is on another that has the metric.
/// With neither, the one that is furthest from its peers.
std::size_t memberShown(const Comparison& comparison, Ref focus, std::string_view component);

/// One component's readings, over the band in which eight in ten readings of its peers lie. Where the
/// comparison has a load, the band is what the peers read under the load that the component had at the time.
Figure peerSeries(const Comparison& comparison, std::size_t member);

/// How each compared metric of a node stands, for the inspector. Empty if it has none.
std::vector<Section> inspect(std::span<const Comparison> comparisons, NodeId node);

/// These open the Telemetry page's tabs of peers and of series.
findings::Proof peersProof(std::string metric, std::string component);
findings::Proof seriesProof();

} // namespace faultline::telemetry
