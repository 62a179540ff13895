#include "core/features/failures/job_index.h"

#include <algorithm>

namespace faultline::failures {

JobIndex::JobIndex(const Snapshot& snapshot, std::size_t leastNodes)
    : periods_(snapshot.records().jobs.size()), nodes_(snapshot.nodeCount()) {
    const auto& jobs = snapshot.records().jobs;
    for (const auto& job : jobs) {
        if (job.start) {
            lastKnown_ = std::max({lastKnown_, *job.start, job.end.value_or(lastKnown_)});
        }
    }
    std::vector<Time> latestEnds(nodes_.size(), Time::min());
    for (JobAt at = 0; at < jobs.size(); ++at) {
        const auto& job = jobs[at];
        if (!job.start || job.nodes.size() < leastNodes) {
            continue;
        }
        const auto end = std::max(*job.start, job.end.value_or(job.unfinished() ? lastKnown_ : *job.start));
        periods_[at] = {*job.start, end};
        size_ += job.nodes.size();
        for (const auto node : job.nodes) {
            nodes_[indexOf(node)].all.add(at);
            if (end > latestEnds[indexOf(node)]) {
                latestEnds[indexOf(node)] = end;
                nodes_[indexOf(node)].outlasting.add(at);
            }
        }
    }
}

} // namespace faultline::failures
