#pragma once

#include "core/cluster/measurement.h"

namespace faultline::ingest {

/// What a key of SuperBench's stands for. It reads "BENCHMARK/[RUN/]METRIC[:RANK]".
struct SuperbenchKey {
    /// Its name has neither the run nor the rank, which only tell repeats and GPUs apart.
    Metric metric;
    std::optional<int> gpu;
    /// For this key SuperBench writes 1 for a pass. Other outcomes have 0.
    bool passesWithOne = false;

    /// Converts a value as SuperBench wrote it. Absent for -1, which marks a failed measurement.
    std::optional<double> readingOf(std::optional<double> written) const;
};

/// Absent for a key that measures nothing, such as a benchmark's own setting.
std::optional<SuperbenchKey> superbenchKey(std::string_view text);

} // namespace faultline::ingest
