#pragma once

#include "core/features/correlation/correlation.h"
#include "core/present/section.h"

// What the sentences and the tables both tell.
namespace faultline::correlation {

inline constexpr double significantP = 0.05;
inline constexpr std::string_view noTopology =
    "There is no topology, so nothing can be said of shared racks or switches. Add a table of "
    "node,chassis,rack or Slurm's topology.conf.";

inline constexpr std::string_view onlyJobs =
    "Jobs are the only witness, so hotspots, shared racks and shared jobs are not judged.";

/// One row of the table of tests.
struct Outcome {
    std::string dimension;
    std::string level;
    std::optional<std::uint64_t> observed;
    std::optional<double> expected;
    std::optional<double> p;

    bool significant() const { return p && *p < significantP; }
    Value::Record record() const { return {{"observed", observed}, {"expected", expected}, {"p", p}}; }
};

/// Temporal, each level, and logical.
std::vector<Outcome> outcomesOf(const Correlation& correlation, const Significance* significance);
Phrase nameOfSpot(const Snapshot& snapshot, const Hotspot& spot);

std::string noJobs();
/// Each is empty unless it keeps a test from being judged.
std::string tooFewRemark(const Correlation& correlation);
std::string coarseRemark(const Correlation& correlation);

} // namespace faultline::correlation
