#pragma once

#include "core/features/correlation/sample.h"

// Counts the close pairs of failures whose nodes ran one job. A failure's jobs are those on its node in the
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

    /// Counts the pairs whose later failure has index `first` or more. `entries` are sorted by failure.
    std::uint64_t pairs(std::span<const JobOfFailure> entries, std::size_t first);

private:
    struct Bucket {
        std::uint32_t inWindow = 0;
        /// The index of the job's latest entry.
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

/// The jobs that could overlap a range of consecutive failures. A month of jobs is far larger than a CPU
/// cache, so all the permutations go through one such range before the next.
class JobStretch {
public:
    /// Covers the failures from `first` up to, but not including, `last`.
    JobStretch(const Correlation& correlation, const Sample& sample, std::size_t first, std::size_t last);

    /// Counts the pairs that end in this range, with population node i replaced by `shuffledNodes[i]`.
    std::uint64_t pairs(std::span<const std::uint32_t> shuffledNodes);

private:
    /// The range of failures that would count as a job's, had they been on one of its nodes.
    struct Cover {
        std::uint32_t job = 0;
        std::uint32_t first = 0;
        std::uint32_t count = 0;
    };

    const Sample* sample_;
    std::uint32_t earliest_;
    std::size_t first_;
    /// For each node of the population, the index of its first entry in `covers_`.
    std::vector<std::uint32_t> firstCover_;
    std::vector<Cover> covers_;
    std::optional<JobSweep> sweep_;
    std::vector<std::span<const Cover>> coversOfFailure_;
    std::vector<JobOfFailure> entries_;
};

} // namespace faultline::correlation
