#pragma once

#include "core/findings/note.h"
#include "core/findings/observation.h"

// Each node's faults: when they opened, what closed them, and what they ask for now. docs/verdicts.md gives
// the rules.
namespace faultline::findings {

/// The numbers in the rules.
struct Rules {
    explicit Rules(const Settings& settings);

    Duration monitored;
    Duration quiet;
    Duration stale;
    Duration workTime;
    std::size_t workJobs;
    std::size_t leastBursts;
    double aboveLikeNodes;
};

/// What the ledger needs to know of the nodes, besides the observations.
struct Population {
    struct Node {
        /// Nodes with the same number are like nodes.
        std::uint32_t kind = 0;
        bool hasLog = false;
        /// Until when a fault would have been seen. No day after that is a quiet day.
        std::optional<Time> watchedUntil;
        /// Its last line, result or job.
        std::optional<Time> lastHeard;
    };

    std::vector<Node> nodes;
    /// The end of the evidence.
    std::optional<Time> now;
    /// By their ends. Jobs come by the million, so they are asked for only where work could close a fault.
    std::function<std::vector<Period>(NodeId)> completedJobs;
};

struct Closing {
    enum class By : std::uint8_t { test, work, quiet, age, life, source };

    By by = By::test;
    std::optional<Time> time;
    /// Null where it is only time or work that closed the fault.
    const Observation* observation = nullptr;
};

/// One fault of one subject, from when it opened until it was closed.
struct Episode {
    /// Each time that it was seen, oldest first, with those of no known time last.
    std::span<const Observation* const> sightings;
    /// The fault's own, unless it has come back so often that the part is worn out.
    catalog::FaultClass faultClass = catalog::FaultClass::warning;
    /// How often it had been closed on this part before.
    std::uint32_t returns = 0;
    /// For a warning: its bursts in its last days, and whether they are enough to count.
    std::uint32_t bursts = 0;
    bool counts = true;
    /// The case held all of it when the engineer vouched for the node.
    bool vouchedFor = false;
    /// Absent for history, and for what is too slight to count.
    std::optional<NodeAction> action;
    std::optional<Closing> closing;
    /// Since it was last seen: the first boot or resume, and the first sight of another GPU in its slot.
    const Observation* restart = nullptr;
    const Observation* replacement = nullptr;

    const Observation& first() const { return *sightings.front(); }
    const Observation& last() const { return *sightings.back(); }
    const catalog::Fault& fault() const { return *last().fault; }
    std::string_view title() const { return last().title.empty() ? fault().title : last().title; }
    const NodePart& subject() const { return last().subject; }
    bool isOpen() const { return !closing; }
};

/// It points into the observations that it was folded from.
class Ledger {
public:
    Ledger() = default;
    Ledger(const Ledger&) = delete;
    Ledger(Ledger&&) = default;
    Ledger& operator=(const Ledger&) = delete;
    Ledger& operator=(Ledger&&) = default;
    ~Ledger() = default;

    /// The strongest action first, and history last.
    std::span<const Episode> episodesOf(NodeId node) const;
    std::span<const Observation* const> observationsOf(NodeId node) const;

private:
    friend Ledger fold(std::span<const std::span<const Observation>> observations,
                       const Population& population, const Rules& rules);

    std::vector<const Observation*> observations_;
    std::vector<Episode> episodes_;
    /// By NodeId, where its own start in each; and one more, for the end.
    std::vector<std::uint32_t> firstObservation_;
    std::vector<std::uint32_t> firstEpisode_;
};

/// The order in which the observations are given changes nothing.
Ledger fold(std::span<const std::span<const Observation>> observations, const Population& population,
            const Rules& rules);

} // namespace faultline::findings
