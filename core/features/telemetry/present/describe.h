#pragma once

#include "core/features/telemetry/courses.h"
#include "core/features/telemetry/matrix.h"
#include "core/features/telemetry/member_pairs.h"
#include "core/features/telemetry/peers.h"
#include "core/present/section.h"

namespace faultline::telemetry {

/// All that the command line and the report tell.
struct Findings {
    CorrelationsPtr correlations;
    /// For the pairs that have an r.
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
/// With the lags among `lags`, if there are any.
Table correlationTable(const CorrelationsPtr& correlations, std::span<const Lagged> lags, double alpha);
/// One pair's r within each member.
Table memberTable(const FramePtr& frame, SignalPair pair);
Table pairTable(const MemberPairsPtr& paired);
/// Every member of one comparison, after its stuck sensors or, with none named, those of all that stand out.
Table peerTable(const ComparisonsPtr& peers, std::optional<std::size_t> comparison = std::nullopt);
Table stuckSensorTable(const Frame& frame);
Table courseTable(const CoursesPtr& courses);
Table queueTable(const Frame& frame);
Table eventTable(const Frame& frame);

/// Who stands out, and what changes before failures.
std::vector<Remark> headlines(const Findings& findings);
/// With at most `mostRows` in each table.
Section describe(const Findings& findings, std::size_t mostRows);
Section describe(const MemberPairsPtr& paired, std::size_t mostRows);
Value::Record toValue(const Findings& findings);

} // namespace faultline::telemetry
