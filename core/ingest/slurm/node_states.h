#pragma once

#include "core/ingest/format.h"

#include <set>

namespace faultline::ingest::slurm {

/// How a node in this state ("DOWN*", "drng", "IDLE+DRAIN") is out of service; absent if it is not.
/// With no state, the reason decides.
std::optional<Downtime::Kind> kindOfState(std::string_view state, std::string_view reason);

/// Reads what sinfo and scontrol say of each node at one moment.
class NodeStates {
public:
    explicit NodeStates(Parse& file) : file_(&file), clock_(file.options().timeContext()) {}

    void add(LineNumber line, std::string_view hostlist, std::string_view state, std::string_view reason,
             std::string_view since);
    /// Warns of the nodes that are out of service with no time given.
    void finish();

private:
    Parse* file_;
    TimeContext clock_;
    std::set<NodeId> listed_;
    std::set<std::pair<NodeId, Time>> out_;
    std::vector<std::string> undated_;
};

} // namespace faultline::ingest::slurm
