#pragma once

#include "core/features/blackholes/holes.h"
#include "core/present/control.h"
#include "core/present/section.h"

// A rule that drains a node after repeated job failures. replay() shows what it would have done.
namespace faultline::blackholes {

struct Rule {
    /// The number of quick failures in a row that drains a node.
    std::size_t failures = 0;
    std::size_t users = 0;
    Duration window{};
    Duration drainedFor{};

    explicit Rule(const Settings& settings);
};

struct RuleResult {
    struct Drain {
        NodeId node{};
        Period period;
        /// The drain overlaps a period in which the node was a black hole.
        bool deserved = false;
        std::size_t saved = 0;
        double healthyHours = 0;
    };

    Rule rule;
    std::vector<Drain> drains;
    /// The jobs that black holes killed, and how many of them the rule would have sent elsewhere.
    std::size_t lost = 0;
    std::size_t saved = 0;
    double healthyHours = 0;
};

/// Applies the rule to the recorded jobs. One whose node would have been drained counts as run elsewhere.
RuleResult replay(const Holes& holes, const Scope& scope, const Rule& rule);

struct Replay {
    HolesPtr holes;
    RuleResult chosen;
    /// The results of the same rule with 1 failure, with 2, and so on.
    std::vector<RuleResult> others;
};

using ReplayPtr = std::shared_ptr<const Replay>;

Replay compare(HolesPtr holes, const Scope& scope, const Settings& settings);

Phrase sentenceOf(const RuleResult& replayed);
Table drainTable(const ReplayPtr& replay);
Figure tradeOff(const ReplayPtr& replay);
std::vector<Control> replayControls(const Settings& settings);
Section describe(const ReplayPtr& replay, std::size_t mostRows);
Value::Record toValue(const ReplayPtr& replay);

} // namespace faultline::blackholes
