#pragma once

#include "core/cluster/output_names.h"
#include "core/cluster/records.h"
#include "core/cluster/source.h"

#include <span>

namespace faultline {

/// The files of one job. The pointers are into the records that it was made from.
struct JobFiles {
    struct Output {
        const OutputFile* file = nullptr;
        /// What its path says of the process that wrote it.
        ProcessLabel process;
        std::optional<int> attempt;
        std::vector<const RankPlace*> places = {};
        /// For a container's log: the node that its pod ran on.
        NodeId node = noNode;
    };

    /// The scheduler's, or else a file's or a folder's name.
    std::string id;
    /// In the order of their paths.
    std::vector<SourceId> sources;
    std::vector<Output> outputs;
    /// One for each rank, in order.
    std::vector<const RankDump*> dumps;
    std::vector<const RasFinding*> ras;
    /// For the logs of several pods that ran as one job: a record for them all.
    std::optional<Job> gang;
    /// They are the logs of a pod that serves its node, and so of no job.
    bool servesNode = false;

    bool tasksHoldRanks() const;
    std::vector<const RankPlace*> places() const;
};

/// Joins each job's .out, .err, files of single ranks and dumps. docs/postmortem.md gives the rules.
std::vector<JobFiles> groupJobFiles(std::span<const Source> sources, const Records& records);

/// Gives the lines of job output that have only a task or a rank their node, where any file of the job tells.
void placeOutputLines(std::span<const JobFiles> jobs, std::vector<LogFile>& logs);

} // namespace faultline
