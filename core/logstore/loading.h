#pragma once

#include "core/cluster/scope.h"
#include "core/logstore/clocks.h"
#include "core/logstore/log.h"

namespace faultline {

/// The lines that a caller will look at. A log that is loaded for them has a row for each, with all the
/// fields that it has in the whole log, and the whole log's templates and remarks. It may lack any other row.
struct LogPart {
    std::optional<Time> since;
    std::optional<Time> until;
    /// By NodeId. If empty, every line, also one that names no node.
    std::vector<bool> nodes;

    bool isWhole() const { return !since && !until && nodes.empty(); }
    /// For a caller who needs only to know which lines are masked.
    static LogPart none() { return {Time::max(), Time::min()}; }
    static LogPart of(const Scope& scope, const Snapshot& snapshot);
};

/// Reads the columns of every log, applies clocks, aliases and signatures, merges the logs by time, and masks
/// overlaps. Equal arguments give an equal log. Without logs in the snapshot, `signatures` may be null.
Log loadLog(store::CaseFile& file, std::shared_ptr<const Snapshot> snapshot, const ClockSettings& clocks,
            const SignaturesPtr& signatures, const LogPart& part);

/// How many templates the logs have. It reads no line, and so takes little memory whatever the case's size.
std::size_t countTemplates(store::CaseFile& file, const Snapshot& snapshot);

} // namespace faultline
