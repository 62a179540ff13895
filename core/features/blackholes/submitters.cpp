#include "core/features/blackholes/submitters.h"

#include <algorithm>
#include <map>

namespace faultline::blackholes {
namespace {

/// A job's queue and number of nodes. Cores and memory are left out, as users change them between tries.
using JobShape = std::pair<std::uint32_t, std::size_t>;

JobShape shapeOf(const Trial& trial) {
    return {trial.queue, trial.job->nodes.size()};
}

/// The deaths so far of jobs with one JobShape.
struct EarlierDeaths {
    std::vector<Time> starts;
    Time lastEnd;
    std::map<std::uint32_t, std::size_t> ofBatch;
};

/// How many of the earlier deaths the job's user could have seen before submitting it.
std::size_t countSeenBefore(const Trial& trial, const EarlierDeaths& earlier) {
    // Slurm's scheduler may leave a job waiting for a minute on an idle cluster.
    constexpr std::chrono::minutes schedulingPass(1);
    // Nobody reads an error and resubmits this quickly, so a job that starts sooner was already queued.
    constexpr std::chrono::seconds quickestResubmission(10);
    const auto& submit = trial.job->submit;
    if (!submit) {
        return trial.period.start - earlier.lastEnd <= quickestResubmission ? 0 : earlier.starts.size();
    }
    return static_cast<std::size_t>(std::ranges::upper_bound(earlier.starts, *submit + schedulingPass) -
                                    earlier.starts.begin());
}

} // namespace

void markBatches(std::span<Trial> trials) {
    // The longest pause between the submissions of a loop over sbatch, even one that sleeps for a second.
    constexpr std::chrono::seconds longestPause(2);
    std::vector<Trial*> unnamed;
    for (auto& trial : trials) {
        if (!trial.namesUser() && trial.job->submit) {
            unnamed.push_back(&trial);
        }
    }
    std::ranges::sort(unnamed, {},
                      [](const Trial* trial) { return std::pair(shapeOf(*trial), *trial->job->submit); });
    std::uint32_t batch = 0;
    const Trial* before = nullptr;
    for (auto* trial : unnamed) {
        const bool follows = before != nullptr && shapeOf(*before) == shapeOf(*trial) &&
                             *trial->job->submit - *before->job->submit <= longestPause;
        trial->batch = follows ? batch : ++batch;
        before = trial;
    }
}

std::vector<std::size_t> earlierTries(const Trials& trials, std::span<const TrialAt> deaths) {
    std::vector<std::size_t> tries(deaths.size());
    std::map<JobShape, EarlierDeaths> ofShape;
    for (std::size_t at = 0; at < deaths.size(); ++at) {
        const auto& trial = trials.all[deaths[at]];
        if (trial.namesUser()) {
            continue;
        }
        auto& earlier = ofShape[shapeOf(trial)];
        const auto ofItsBatch = trial.batch == Trial::noBatch ? 0 : earlier.ofBatch[trial.batch]++;
        if (!earlier.starts.empty()) {
            // Even a job that was already queued may have the same user as one earlier death.
            tries[at] = std::max({std::size_t{1}, ofItsBatch, countSeenBefore(trial, earlier)});
        }
        earlier.starts.push_back(trial.period.start);
        earlier.lastEnd = trial.period.end;
    }
    return tries;
}

} // namespace faultline::blackholes
