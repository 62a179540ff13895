#pragma once

#include "core/features/correlation/sample.h"

// Counting the close pairs of a sample whose nodes ran one job. A failure's jobs are those on its node in the
// window before it: the first failure ends the job, so the others fall just after its end.
namespace faultline::correlation {

/// One job of one failure.
struct JobOfFailure {
    std::uint32_t job = 0;
    std::uint32_t failure = 0;
};

class JobSweep {
public:
    JobSweep(const Sample& sample, std::size_t jobCount);

    /// The pairs whose later failure is `first` or after. `entries` are in order of failure.
    std::uint64_t pairs(std::span<const JobOfFailure> entries, std::size_t first);

private:
    struct Bucket {
        std::uint32_t inWindow = 0;
        /// Its last entry.
        std::uint32_t latest = 0;
    };

    std::uint64_t partnersOf(std::span<const JobOfFailure> entries, std::span<const JobOfFailure> own);

    const Sample* sample_;
    std::vector<Bucket> buckets_;
    /// For each entry, the one before it of the same job.
    std::vector<std::uint32_t> previous_;
    std::vector<std::uint64_t> metAt_;
    std::uint64_t meeting_ = 0;
};

std::uint64_t observedJobPairs(const Correlation& correlation, const Sample& sample);

/// The jobs that could touch some consecutive failures. A month of jobs is far larger than any cache, so
/// permutations go through one such stretch before the next.
class JobStretch {
public:
    /// For the failures from `first` up to, and without, `last`.
    JobStretch(const Correlation& correlation, const Sample& sample, std::size_t first, std::size_t last);

    /// The pairs that they would close, had the nodes been at these seats of the population.
    std::uint64_t pairs(std::span<const std::uint32_t> newSeats);

private:
    /// The failures that a job would be charged with, were they on its node.
    struct Cover {
        std::uint32_t job = 0;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    const Sample* sample_;
    std::uint32_t earliest_;
    std::size_t first_;
    /// For each seat, where its covers start.
    std::vector<std::uint32_t> firstCover_;
    std::vector<Cover> covers_;
    std::optional<JobSweep> sweep_;
    std::vector<std::span<const Cover>> coversOfFailure_;
    std::vector<JobOfFailure> entries_;
};

} // namespace faultline::correlation
