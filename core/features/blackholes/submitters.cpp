#include "core/features/blackholes/submitters.h"

#include <algorithm>
#include <map>

namespace faultline::blackholes {
namespace {

/// A job's queue and number of nodes. Cores and memory are left out, as users change them between tries.
using JobShape = std::pair<std::uint32_t, std::size_t>;

JobShape shapeOf(const Attempt& attempt) {
    return {attempt.queue, attempt.job->nodes.size()};
}

/// The deaths so far of jobs with one JobShape.
struct EarlierDeaths {
    std::vector<Time> starts;
    Time lastEnd;
    std::map<std::uint32_t, std::size_t> ofBatch;
};

/// How many of the earlier deaths the job's user could have seen before submitting it.
std::size_t countSeenBefore(const Attempt& attempt, const EarlierDeaths& earlier) {
    // Slurm's scheduler may leave a job waiting for a minute on an idle cluster.
    constexpr std::chrono::minutes schedulingPass(1);
    // Nobody reads an error and resubmits this quickly, so a job that starts sooner was already queued.
    constexpr std::chrono::seconds quickestResubmission(10);
    const auto& submit = attempt.job->submit;
    if (!submit) {
        return attempt.period.start - earlier.lastEnd <= quickestResubmission ? 0 : earlier.starts.size();
    }
    return static_cast<std::size_t>(std::ranges::upper_bound(earlier.starts, *submit + schedulingPass) -
                                    earlier.starts.begin());
}

} // namespace

void markBatches(std::span<Attempt> attempts) {
    // The longest pause between the submissions of a loop over sbatch, even one that sleeps for a second.
    constexpr std::chrono::seconds longestPause(2);
    std::vector<Attempt*> unnamed;
    for (auto& attempt : attempts) {
        if (!attempt.namesUser() && attempt.job->submit) {
            unnamed.push_back(&attempt);
        }
    }
    std::ranges::sort(unnamed, {}, [](const Attempt* attempt) {
        return std::pair(shapeOf(*attempt), *attempt->job->submit);
    });
    std::uint32_t batch = 0;
    const Attempt* before = nullptr;
    for (auto* attempt : unnamed) {
        const bool follows = before != nullptr && shapeOf(*before) == shapeOf(*attempt) &&
                             *attempt->job->submit - *before->job->submit <= longestPause;
        attempt->batch = follows ? batch : ++batch;
        before = attempt;
    }
}

std::vector<std::size_t> earlierTries(const Attempts& attempts, std::span<const AttemptAt> deaths) {
    std::vector<std::size_t> tries(deaths.size());
    std::map<JobShape, EarlierDeaths> ofShape;
    for (std::size_t at = 0; at < deaths.size(); ++at) {
        const auto& attempt = attempts.all[deaths[at]];
        if (attempt.namesUser()) {
            continue;
        }
        auto& earlier = ofShape[shapeOf(attempt)];
        const auto ofItsBatch = attempt.batch == Attempt::noBatch ? 0 : earlier.ofBatch[attempt.batch]++;
        if (!earlier.starts.empty()) {
            // Even a job that was already queued may have the same user as one earlier death.
            tries[at] = std::max({std::size_t{1}, ofItsBatch, countSeenBefore(attempt, earlier)});
        }
        earlier.starts.push_back(attempt.period.start);
        earlier.lastEnd = attempt.period.end;
    }
    return tries;
}

} // namespace faultline::blackholes
