#pragma once

#include "core/cluster/scope.h"
#include "core/features/fabric/judgement.h"
#include "core/features/postmortem/surroundings.h"

namespace faultline::postmortem {

struct Postmortem {
    const JobOutput* job = nullptr;
    /// For each of its attempts.
    std::vector<Diagnosis> diagnoses;

    const Diagnosis& last() const { return diagnoses.back(); }
    const Attempt& lastAttempt() const { return job->attempts.back(); }
};

/// One attempt of one job, by its places in Postmortems::all and in the job.
struct AttemptAt {
    std::size_t job = 0;
    std::size_t attempt = 0;
};

/// The failures of one kind that arose on one node alone.
struct Recurrence {
    NodeId node{};
    /// What they have in common: a pattern's title.
    std::string title;
    /// One for each job, in the order of the jobs.
    std::vector<AttemptAt> attempts;
    /// How many jobs had that failure on one node while this node was among theirs, and how many of those its
    /// share of their nodes would give it.
    std::size_t exposures = 0;
    double expected = 0;
    /// How many of the cluster's nodes would reach so many by chance.
    double byChance = 0;
    /// The same ranks had it each time, so the program may be at fault.
    bool followsRank = false;
    /// The fault that it opens; empty if it proves nothing.
    std::string fault;
};

struct Postmortems {
    JobOutputsPtr outputs;
    /// In the order of the jobs' ids.
    std::vector<Postmortem> all;
    /// Of two jobs or more. The most telling come first.
    std::vector<Recurrence> recurrences;

    const Snapshot& snapshot() const { return *outputs->snapshot; }
    const Diagnosis& at(AttemptAt place) const { return all[place.job].diagnoses[place.attempt]; }
    /// The jobs that ran on a node of the scope and during its time, as places in `all`. A job whose files do
    /// not tell when it ran is within every time.
    std::vector<std::size_t> within(const Scope& scope) const;
};
using PostmortemsPtr = std::shared_ptr<const Postmortems>;

Postmortems examine(const JobOutputsPtr& outputs, const findings::SignsPtr& signs,
                    const failures::OutagesPtr& outages, const telemetry::ReadingsPtr& readings,
                    const fabric::JudgementPtr& fabric);

/// Adds up across jobs. A node that stands out beyond chance is then blamed in each of those jobs.
void addUpRecurrences(Postmortems& postmortems);

} // namespace faultline::postmortem
