#pragma once

#include "core/findings/ledger.h"

namespace faultline::findings {

/// Looks through what came after a node's faults for what closes them.
class Closers {
public:
    /// `others` are all the node's observations that open nothing, in order of time.
    Closers(NodeId node, std::span<const Observation* const> others, const Population& population,
            const Rules& rules)
        : node_(node), others_(others), population_(&population), rules_(&rules) {}

    /// Fills in all that follows from the episode's sightings and class. With `recurrence`, the next sighting
    /// of the fault, only what came before that counts.
    void settle(Episode& episode, const Observation* recurrence);

private:
    std::optional<Closing> closingByTime(const Episode& episode);
    std::optional<Time> endOfDaysWork(Time fault);

    NodeId node_;
    std::span<const Observation* const> others_;
    const Population* population_;
    const Rules* rules_;
    std::optional<std::vector<Period>> jobs_;
};

} // namespace faultline::findings
