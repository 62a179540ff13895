#pragma once

#include "core/cluster/measurement.h"

namespace faultline::ingest {

/// What a key of SuperBench's stands for. It reads "BENCHMARK/[RUN/]METRIC[:RANK]".
struct SuperbenchKey {
    /// Without the run and the rank, which tell repeats and GPUs apart.
    Metric metric;
    std::optional<int> gpu;
    /// SuperBench writes 1 for a pass where other outcomes have 0.
    bool passesWithOne = false;

    /// Absent for the mark of a measurement that failed.
    std::optional<double> readingOf(std::optional<double> written) const;
};

/// Absent for a key that measures nothing, such as a benchmark's own setting.
std::optional<SuperbenchKey> superbenchKey(std::string_view text);

} // namespace faultline::ingest
