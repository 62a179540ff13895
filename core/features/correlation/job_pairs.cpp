#include "core/features/correlation/job_pairs.h"

#include <utility>

namespace faultline::correlation {

JobSweep::JobSweep(const Sample& sample, std::size_t jobCount)
    : sample_(&sample), buckets_(jobCount), metAt_(sample.nodeIndexes.size()) {}

/// Counts the partners one by one, for the rare case that one shares two jobs or is on the same node.
std::uint64_t JobSweep::partnersOf(std::span<const JobOfFailure> entries, std::span<const JobOfFailure> own) {
    const auto nodeIndex = sample_->nodeIndexes[own[0].failure];
    std::uint64_t partners = 0;
    ++meeting_;
    for (const auto& entry : own) {
        for (auto [left, at] = buckets_[entry.job]; left > 0; --left, at = previous_[at]) {
            const auto other = entries[at].failure;
            partners +=
                std::exchange(metAt_[other], meeting_) != meeting_ && sample_->nodeIndexes[other] != nodeIndex
                    ? 1
                    : 0;
        }
    }
    return partners;
}

std::uint64_t JobSweep::pairs(std::span<const JobOfFailure> entries, std::size_t first) {
    previous_.resize(entries.size());
    std::uint64_t pairs = 0;
    std::size_t oldest = 0;
    for (std::uint32_t at = 0; at < entries.size();) {
        const auto failure = entries[at].failure;
        for (const auto close = sample_->close.firstCloseTo(failure); entries[oldest].failure < close;
             ++oldest) {
            --buckets_[entries[oldest].job].inWindow;
        }
        std::uint32_t sum = 0;
        std::uint32_t most = 0;
        auto end = at;
        for (; end < entries.size() && entries[end].failure == failure; ++end) {
            sum += buckets_[entries[end].job].inWindow;
            most = std::max(most, buckets_[entries[end].job].inWindow);
        }
        if (failure >= first) {
            pairs += sum == most && !sample_->repeats[failure]
                         ? sum
                         : partnersOf(entries, entries.subspan(at, end - at));
        }
        for (; at < end; ++at) {
            auto& bucket = buckets_[entries[at].job];
            previous_[at] = std::exchange(bucket.latest, at);
            ++bucket.inWindow;
        }
    }
    for (const auto& entry : entries.subspan(oldest)) {
        buckets_[entry.job].inWindow = 0;
    }
    return pairs;
}

std::uint64_t observedJobPairs(const Correlation& correlation, const Sample& sample) {
    std::vector<JobOfFailure> entries;
    for (std::uint32_t at = 0; at < sample.nodeIndexes.size(); ++at) {
        const auto time = timeFromMicros(sample.times[at]);
        correlation.outages().activity->wideJobs.during(
            sample.population[sample.nodeIndexes[at]], {time - correlation.window, time},
            [&](const failures::JobIndex::Allocation& allocation) {
                entries.push_back({allocation.job, at});
            });
    }
    return JobSweep(sample, correlation.snapshot().records().jobs.size()).pairs(entries, 0);
}

JobStretch::JobStretch(const Correlation& correlation, const Sample& sample, std::size_t first,
                       std::size_t last)
    : sample_(&sample), earliest_(sample.close.firstCloseTo(first)), first_(first), firstCover_{0},
      coversOfFailure_(last - earliest_) {
    const auto times = std::span(sample.times).subspan(earliest_, last - earliest_);
    const Period reach{timeFromMicros(times.front()) - correlation.window, timeFromMicros(times.back())};
    std::unordered_map<JobAt, Cover> coverOfJob;
    for (const auto node : sample.population) {
        correlation.outages().activity->wideJobs.during(
            node, reach, [&](const failures::JobIndex::Allocation& allocation) {
                const auto [cover, isNew] = coverOfJob.try_emplace(allocation.job);
                if (isNew) {
                    const auto from = std::ranges::lower_bound(times, microsOf(allocation.period.start));
                    const auto to =
                        std::ranges::upper_bound(times, microsOf(allocation.period.end + correlation.window));
                    cover->second = {static_cast<std::uint32_t>(coverOfJob.size() - 1),
                                     static_cast<std::uint32_t>(earliest_ + (from - times.begin())),
                                     static_cast<std::uint32_t>(to - from)};
                }
                if (cover->second.count > 0) {
                    covers_.push_back(cover->second);
                }
            });
        firstCover_.push_back(static_cast<std::uint32_t>(covers_.size()));
    }
    sweep_.emplace(sample, coverOfJob.size());
}

std::uint64_t JobStretch::pairs(std::span<const std::uint32_t> shuffledNodes) {
    // In a loop of their own, these scattered reads from memory can overlap.
    for (std::size_t at = 0; at < coversOfFailure_.size(); ++at) {
        const auto nodeIndex = shuffledNodes[sample_->nodeIndexes[earliest_ + at]];
        coversOfFailure_[at] = {covers_.data() + firstCover_[nodeIndex],
                                covers_.data() + firstCover_[nodeIndex + 1]};
    }
    std::size_t kept = 0;
    auto failure = earliest_;
    for (const auto covers : coversOfFailure_) {
        if (entries_.size() < kept + covers.size()) {
            entries_.resize(2 * (kept + covers.size()));
        }
        // Each entry is written and then kept or not, since a branch here would be unpredictable.
        for (const auto& cover : covers) {
            entries_[kept] = {cover.job, failure};
            kept += static_cast<std::size_t>(failure - cover.first < cover.count);
        }
        ++failure;
    }
    return sweep_->pairs(std::span(entries_).first(kept), first_);
}

} // namespace faultline::correlation
