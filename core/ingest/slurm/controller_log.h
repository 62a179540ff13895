#pragma once

#include "core/ingest/slurm/logged_jobs.h"

namespace faultline::ingest::slurm {

/// Turns slurmctld's messages, in their order, into the jobs and downtimes of a file.
class ControllerLog {
public:
    explicit ControllerLog(Parse& file) : file_(&file), jobs_(file) {}

    /// A quick filter that passes every message that read() would use, so other lines' times go unparsed.
    static bool mayConcern(std::string_view message);
    /// `message` is what follows the time, or the syslog tag.
    void read(Time time, std::string_view message, LineNumber line);

private:
    struct Node {
        /// Positions among the file's downtimes. A node can be drained and down at once.
        std::map<Downtime::Kind, std::size_t> open;
        /// The controller logs a reason just before the state that it belongs to.
        std::string reason;
        /// Which Downtime::isReturn records have been added, to end downtimes that earlier files left open.
        bool cameUp = false;
        bool resumed = false;
    };

    /// False if the message is not about nodes.
    bool readNodeMessage(std::string_view message);
    void setState(NodeId node, std::string_view state, std::string_view reason);
    void takeOut(NodeId node, Downtime::Kind kind, std::string_view cause);
    /// Only a person's resume, or a new job, shows that a drain is over.
    void putBack(NodeId node, bool liftsDrain, bool isNews = true);
    void markFoundDown(NodeId node);
    void markResponding(NodeId node);

    Parse* file_;
    LoggedJobs jobs_;
    std::unordered_map<NodeId, Node> nodes_;
    Time time_;
    LineNumber line_ = 0;
};

} // namespace faultline::ingest::slurm
