#pragma once

#include "core/features/correlation/correlation.h"
#include "core/present/section.h"

// The results of the significance tests, as both the sentences and the tables show them.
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

/// The temporal test, the spatial test of each level, and the test of shared jobs.
std::vector<Outcome> outcomesOf(const Correlation& correlation, const Significance* significance);
Phrase nameOfSpot(const Snapshot& snapshot, const Hotspot& spot);

std::string noJobs();
/// Why a test cannot be run: too few failures, or times too coarse. Each is empty if it does not apply.
std::string tooFewRemark(const Correlation& correlation);
std::string coarseRemark(const Correlation& correlation);

} // namespace faultline::correlation
