#pragma once

#include "core/features/telemetry/courses.h"
#include "core/features/telemetry/matrix.h"
#include "core/features/telemetry/member_pairs.h"
#include "core/features/telemetry/peers.h"
#include "core/present/section.h"

namespace faultline::telemetry {

/// The results that the command line and the report show.
struct Findings {
    CorrelationsPtr correlations;
    /// The lags of the pairs that have an r.
    std::vector<Lagged> lags;
    ComparisonsPtr peers;
    CoursesPtr courses;
    /// A correlation whose p is this or more could be chance.
    double alpha = 0;
};

/// "r = 0.58 over 72 bins, p = 0.014", or why there is none.
std::string inWords(const Coefficient& coefficient, double alpha);
/// "temp follows power by 15 min (r = 0.93)".
std::string inWords(const Frame& frame, const Lagged& lagged);

Table signalTable(const FramePtr& frame);
/// A row for each member and bin in which any signal has a value, and a column a signal.
Table seriesTable(const FramePtr& frame);
/// A row for each pair of metrics, with its strongest lag if `lags` has one.
Table correlationTable(const CorrelationsPtr& correlations, std::span<const Lagged> lags, double alpha);
/// One pair's r within each member.
Table memberTable(const FramePtr& frame, SignalPair pair);
Table pairTable(const MemberPairsPtr& paired);
/// The stuck sensors and all members of one comparison. With none given, the members that stand out in any.
Table peerTable(const ComparisonsPtr& peers, std::optional<std::size_t> comparison = std::nullopt);
Table stuckSensorTable(const Frame& frame);
Table courseTable(const CoursesPtr& courses);
Table queueTable(const Frame& frame);
Table eventTable(const Frame& frame);

/// Which components stand out, and which metrics change before failures.
std::vector<Remark> headlines(const Findings& findings);
/// With at most `mostRows` in each table.
Section describe(const Findings& findings, std::size_t mostRows);
Section describe(const MemberPairsPtr& paired, std::size_t mostRows);
Value::Record toValue(const Findings& findings);

/// The significant pairs, then the others, then those with no r. Each group is sorted strongest first.
std::vector<std::size_t> strongestFirst(const Correlations& correlations, double alpha);

} // namespace faultline::telemetry
