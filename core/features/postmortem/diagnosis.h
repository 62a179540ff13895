#pragma once

#include "core/features/fabric/fabric.h"
#include "core/features/postmortem/attempts.h"

namespace faultline::postmortem {

/// The part that an event had in the job's end.
enum class Standing : std::uint8_t {
    /// It is no error, or the job went on after it.
    harmless,
    cause,
    /// A timeout of a rank that waited for another.
    waited,
    echo
};

/// A node that is to blame, or to be watched.
struct Accused {
    NodeId node{};
    /// The id of the fault that it opens in the ledger. Empty where another feature opens one for the same
    /// thing.
    std::string fault;
    /// To follow the node's name: "had the error".
    std::string reason;
};

/// Why one attempt ended.
struct Diagnosis {
    DeathCause cause = DeathCause::none;
    /// What happened, in a few words: "An uncorrectable error in a GPU's memory".
    std::string title;
    /// The event that is the cause. Null where other evidence gives it, or none does.
    const Event* root = nullptr;
    /// For each of the attempt's events.
    std::vector<Standing> standings;
    /// Where the cause arose, or in a hang the ranks that the others waited for. Both are sorted.
    std::vector<int> ranks;
    std::vector<NodeId> origins;
    bool areOriginsInferred = false;
    /// The nodes at either end of the connections that failed, sorted.
    std::vector<NodeId> ends;
    /// The ranks that dumps show to be waiting. Sorted.
    std::vector<int> waiting;
    /// When it arose. In a hang that is when the wait began.
    std::optional<Period> when;

    std::vector<Accused> blamed;
    /// Nodes with too little against them to be left out of the next run.
    std::vector<Accused> watched;
    /// The cause's first line comes first.
    std::vector<Evidence> evidence;
    /// How the answer was found, what the rest of the case adds, and what was assumed.
    std::vector<Phrase> notes;

    bool blames(NodeId node) const { return std::ranges::count(blamed, node, &Accused::node) > 0; }
};

/// From the job's own files and the scheduler's record. The fabric only tells which node has a LID.
Diagnosis diagnose(const JobOutput& job, const Attempt& attempt, const fabric::Fabric& fabric);

/// Absent unless the scheduler's state tells the cause.
std::optional<DeathCause> causeOfState(std::string_view state);

/// "rank 5", "ranks 0-3,8".
std::string describeRanks(std::span<const int> ranks);

} // namespace faultline::postmortem
