#pragma once

#include "core/base/value.h"
#include "core/features/bisect/search.h"

#include <set>
#include <string>

namespace faultline::bisect {

/// Host names, in natural order.
using Hosts = std::vector<std::string>;

/// A test's outcome, marked by the user or read from a run.
struct Outcome {
    Hosts hosts;
    bool passed = false;
    /// The key of the run that it came from, with its file's hash. Empty if the user marked it.
    std::string run;
    /// Outcomes of one step are undone together. Step and round are 0 for runs from before the start.
    std::size_t step = 0;
    std::size_t round = 0;
    bool corrupted = false;
};

struct Round {
    std::vector<Hosts> tests;
    /// The Outcome::step after which the round was planned.
    std::size_t step = 0;
};

/// A bisection as the case stores it. Its rounds are stored and never planned again, so a later release
/// continues with the tests that the user has already submitted.
struct Bisection {
    Hosts nodes;
    /// The nodes that are known to be good. They may be in `nodes`, or lent from outside.
    Hosts good;
    /// The nodes that other evidence flagged when the bisection started.
    Hosts hinted;
    Strategy strategy = Strategy::fast;
    /// Only runs of this collective count, and only passes with this many GPUs a node. Set by the first run.
    std::string collective;
    std::size_t gpusPerNode = 0;

    std::vector<Round> rounds;
    std::vector<Outcome> outcomes;
    /// The keys of runs that do not count, since they were undone, overruled or too old.
    std::set<std::string> dismissed;
    /// The keys of runs from before the start that could not be judged at the time.
    std::set<std::string> earlier;

    /// Throws for too few or too many nodes, or for a name that a launcher would take for an option.
    static Bisection of(Hosts nodes, Hosts good, Strategy strategy);

    /// The searched nodes, then those that are lent. A node's number is its index in this list.
    Hosts everyone() const;
    Problem problem() const;
    std::vector<TestResult> results() const;
    /// The current round's tests that have no outcome yet. Empty once the bisection is done.
    std::vector<Hosts> openTests() const;
    std::size_t lastStep() const { return outcomes.empty() ? 0 : outcomes.back().step; }

    /// The bisection's own spelling of each of `hosts`; empty for one that is not in it.
    Hosts spellingsOf(const Hosts& hosts) const;
    /// Spells the hosts as the bisection does. Throws if one is not in it, or if there are fewer than two.
    Hosts resolve(const Hosts& hosts) const;
    /// Adds an outcome to the current round, under `step`. Call advance() after the step's last one.
    void add(Outcome outcome, std::size_t step);
    /// Plans the next round, if the current one is over.
    void advance();
    /// Records the user's marks as one step. Throws, and changes nothing, if one is for the wrong nodes or
    /// two contradict each other.
    void record(std::vector<Outcome> marks);
    void undo();
};

Value toValue(const Bisection& bisection);
Bisection bisectionFrom(const Value& value);

std::string_view nameOf(Strategy strategy);
Strategy strategyNamed(std::string_view name);

} // namespace faultline::bisect
