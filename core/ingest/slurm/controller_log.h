#pragma once

#include "core/ingest/format.h"

namespace faultline::ingest::slurm {

/// Rebuilds jobs from slurmctld's messages, which give neither a job's user nor its state.
class LoggedJobs {
public:
    explicit LoggedJobs(Parse& file) : file_(&file) {}

    /// A quick filter that passes every message that read() would use.
    static bool mayConcern(std::string_view message);
    /// Returns the job if the message starts one, and otherwise null. Throws for a bad hostlist.
    const Job* read(Time time, std::string_view message, LineNumber line);

private:
    /// What is known of an attempt's end, which decides whether a later message may change it.
    enum class Ending : std::uint8_t { none, asked, exited, sure };
    struct Attempt {
        std::size_t position = 0;
        Ending ending = Ending::none;
    };
    /// A message about one job.
    struct Mention {
        Time time;
        LineNumber line = 0;
        std::string_view before;
        std::string id;
        std::string rawId;
        std::string_view after;
    };

    Attempt& add(const Mention& mention);
    const Job* start(const Mention& mention, std::string_view hostlist, std::string_view queue);
    void readEnd(const Mention& mention);
    void end(const Mention& mention, std::string_view state, Ending ending);
    void end(Attempt& attempt, const Mention& mention, std::string_view state, Ending ending);

    Parse* file_;
    std::unordered_map<std::string, Time> submitted_;
    /// The latest attempt of each job. Sorted, so that an array's tasks are adjacent.
    std::map<std::string, Attempt> attempts_;
};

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
