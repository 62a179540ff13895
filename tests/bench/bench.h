#pragma once

#include "tests/support/scratch.h"

#include <functional>
#include <string_view>
#include <vector>

namespace faultline::bench {

double millisecondsOf(const std::function<void()>& action);

/// Prints the median and the 95th percentile, beside the most that each may be (0 for no target).
/// A miss makes the program exit with 1.
void report(std::string_view what, const std::vector<double>& milliseconds, double medianTarget,
            double p95Target = 0);

void reportAtLeast(std::string_view what, double value, double target);
void reportAtMost(std::string_view what, double value, double target);
/// A heading for the figures that follow.
void startPart(std::string_view title);

/// A week of syslog from 2,000 nodes, with up to 6,000 crashes. Each node logs a line a beat, and each rack
/// runs a job a day.
void writeCrashingCluster(const testing::Scratch& scratch, int beatMinutes, int crashes);

void logs();
void outliers();
void nccl();
void failures();
void zoom();
void health();
void postmortems();
void hardware();
void prediction();
void telemetry();
void pulls();
void growth();
void bugReports();
void secrets();
void randomWords();

} // namespace faultline::bench
