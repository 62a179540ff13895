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

} // namespace faultline::ingest::slurm
