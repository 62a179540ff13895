#pragma once

#include "core/features/telemetry/courses.h"
#include "core/features/telemetry/matrix.h"
#include "core/features/telemetry/member_pairs.h"
#include "core/features/telemetry/peers.h"
#include "core/present/section.h"

namespace faultline::telemetry {

/// All that the command line and the report tell.
struct Findings {
    Correlated correlations;
    /// For the pairs that have an r.
    std::vector<Lagged> lags;
    Compared peers;
    Courses courses;
    /// A correlation whose p is this or more could be chance.
    double alpha = 0;
};

/// "r = 0.58 over 72 bins, p = 0.014", or why there is none.
std::string inWords(const Coefficient& coefficient, double alpha);
/// "temp follows power by 15 min (r = 0.93)".
std::string inWords(const Frame& frame, const Lagged& lagged);

Table signalTable(const Framed& frame);
/// A row for each member and bin in which any signal has a value, and a column a signal.
Table seriesTable(const Framed& frame);
/// With the lags among `lags`, if there are any.
Table correlationTable(const Correlated& correlations, std::span<const Lagged> lags, double alpha);
/// One pair's r within each member.
Table memberTable(const Framed& frame, SignalPair pair);
Table pairTable(const Paired& paired);
/// Every member of one comparison, after its stuck sensors or, with none named, those of all that stand out.
Table peerTable(const Compared& peers, std::optional<std::size_t> comparison = std::nullopt);
Table stuckSensorTable(const Frame& frame);
Table courseTable(const Courses& courses);
Table queueTable(const Frame& frame);
Table eventTable(const Frame& frame);

/// Who stands out, and what changes before failures.
std::vector<Remark> headlines(const Findings& findings);
/// With at most `mostRows` in each table.
Section describe(const Findings& findings, std::size_t mostRows);
Section describe(const Paired& paired, std::size_t mostRows);
Value::Record toValue(const Findings& findings);

} // namespace faultline::telemetry
