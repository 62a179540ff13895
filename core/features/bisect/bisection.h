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
    /// Names the run that it came from, by its file's hash; empty for a mark.
    std::string run;
    /// Outcomes of one step are undone together. Step and round are 0 for runs from before the start.
    std::size_t step = 0;
    std::size_t round = 0;
    bool corrupted = false;
};

struct Round {
    std::vector<Hosts> tests;
    /// The step after which it was planned.
    std::size_t step = 0;
};

/// A bisection as the case keeps it. Its rounds are stored and not replayed, so a later release goes on
/// from the very tests that are in the queue.
struct Bisection {
    Hosts nodes;
    /// Known to be good; inside `nodes` or lent from outside.
    Hosts good;
    /// Other evidence was against these at the start.
    Hosts hinted;
    Strategy strategy = Strategy::fast;
    /// Only runs of this collective count, and only passes with this many GPUs a node. Set by the first run.
    std::string collective;
    std::size_t gpusPerNode = 0;

    std::vector<Round> rounds;
    std::vector<Outcome> outcomes;
    /// Runs that do not count, since they were undone, overruled or too old.
    std::set<std::string> dismissed;
    /// Runs from before the start that could not be judged then.
    std::set<std::string> earlier;

    /// Throws for a group of one, or a name that no command could carry.
    static Bisection of(Hosts nodes, Hosts good, Strategy strategy);

    /// The searched nodes, then those that are lent: a node's number is its place here.
    Hosts everyone() const;
    Problem problem() const;
    std::vector<Trial> trials() const;
    /// The present round's tests that have no outcome yet. None once it is done.
    std::vector<Hosts> openTests() const;
    std::size_t lastStep() const { return outcomes.empty() ? 0 : outcomes.back().step; }

    /// Spells the hosts as the bisection does. Throws if one is not in it, or if there are fewer than two.
    Hosts resolve(const Hosts& hosts) const;
    /// Adds an outcome to the present round, under `step`. Call advance() once the step's are all in.
    void add(Outcome outcome, std::size_t step);
    /// Plans the next round, if the present one is over.
    void advance();
    /// One step of marks. Throws, and changes nothing, if one is for the wrong nodes or two contradict each
    /// other.
    void record(std::vector<Outcome> marks);
    void undo();
};

Value toValue(const Bisection& bisection);
Bisection bisectionFrom(const Value& value);

std::string_view nameOf(Strategy strategy);
Strategy strategyNamed(std::string_view name);

} // namespace faultline::bisect
