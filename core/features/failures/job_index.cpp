#include "core/features/failures/job_index.h"

#include <numeric>

namespace faultline::failures {

JobIndex::JobIndex(const Snapshot& snapshot, std::size_t leastNodes) : firsts_(snapshot.nodeCount() + 1) {
    const auto& jobs = snapshot.records().jobs;
    std::vector<JobAt> started;
    auto lastKnown = Time::min();
    for (JobAt at = 0; at < jobs.size(); ++at) {
        if (const auto& job = jobs[at]; job.start) {
            lastKnown = std::max({lastKnown, *job.start, job.end.value_or(lastKnown)});
            if (job.nodes.size() >= leastNodes) {
                started.push_back(at);
                std::ranges::for_each(job.nodes, [&](NodeId node) { ++firsts_[indexOf(node) + 1]; });
            }
        }
    }
    std::ranges::stable_sort(started, {}, [&](JobAt at) { return *jobs[at].start; });
    std::partial_sum(firsts_.begin(), firsts_.end(), firsts_.begin());
    allocations_.resize(firsts_.back());
    auto next = firsts_;
    for (const auto at : started) {
        const auto& job = jobs[at];
        const auto end = std::max(*job.start, job.end.value_or(job.unfinished() ? lastKnown : *job.start));
        for (const auto node : job.nodes) {
            const auto place = next[indexOf(node)]++;
            const auto reach =
                place == firsts_[indexOf(node)] ? end : std::max(end, allocations_[place - 1].reach);
            allocations_[place] = {{*job.start, end}, reach, at};
        }
    }
}

} // namespace faultline::failures
