#pragma once

#include "core/ingest/format.h"

namespace faultline::ingest {

/// Makes jobs from Grid Engine's accounting records, whose two file formats have the same fields.
class GridEngineJobs {
public:
    /// The fields have their names from sge_accounting(5).
    struct Record {
        std::string qname;
        std::string hostname;
        std::string owner;
        std::string jobName;
        std::string jobNumber;
        std::string taskNumber;
        std::string submissionTime;
        std::string startTime;
        std::string endTime;
        std::string failed;
        std::string exitStatus;
        std::string slots;
        std::string peTaskId;
        /// "user@host". Only the JSON has it.
        std::string deletedBy;
    };

    explicit GridEngineJobs(Parse& file) : file_(&file) {}

    /// Throws for a malformed field.
    void add(LineNumber line, const Record& record);

private:
    Parse* file_;
    /// By job id. Only a parallel job's task records name its other nodes, and they come before its own.
    std::unordered_map<std::string, std::vector<NodeId>> nodesOfTasks_;
};

} // namespace faultline::ingest
