#pragma once

#include "core/ingest/format.h"

#include <functional>
#include <unordered_map>

// What the readers of the accounting files of PBS, LSF and Grid Engine share.
namespace faultline::ingest {

/// Reads seconds, milliseconds or microseconds since 1970. Absent for 0, which means "never". Throws for
/// other text.
std::optional<Time> accountingTime(std::string_view cell, std::string_view what);
/// Throws unless the cell is a whole number. `what` names the field in the error.
std::int64_t accountingNumber(std::string_view cell, std::string_view what);

/// Calls `read` with each line that is neither blank nor a comment. If it throws, the line counts as skipped.
void readAccountingLines(Parse& file, const std::function<void(const Line&)>& read);

/// Whether `isRecord` accepts any of the first five lines that are not comments.
bool startsWithRecord(const Sample& sample, const std::function<bool(std::string_view)>& isRecord);

/// Makes jobs from Grid Engine's accounting records, whose two file formats have the same fields.
class GridEngineJobs {
public:
    /// Gives a field by its name in sge_accounting(5); empty if the record lacks it.
    using Record = std::function<std::string(std::string_view name)>;

    explicit GridEngineJobs(Parse& file) : file_(&file) {}

    /// Throws for a malformed field.
    void add(LineNumber line, const Record& field);

private:
    Parse* file_;
    /// By job id. Only a parallel job's task records name its other nodes, and they come before its own.
    std::unordered_map<std::string, std::vector<NodeId>> nodesOfTasks_;
};

} // namespace faultline::ingest
