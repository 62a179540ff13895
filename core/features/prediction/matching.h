#pragma once

#include "core/features/prediction/model.h"
#include "core/logstore/log.h"

// Matches each node's lines against chains. Training, testing and live logs all use this.
namespace faultline::prediction {

struct Place {
    std::uint32_t chain = 0;
    std::uint8_t step = 0;
};

/// A line that is a step of a chain.
struct Match {
    LogRow row = 0;
    std::uint32_t chain = 0;
    std::uint8_t step = 0;
    /// The most steps that the node logged in order within the chain's window, ending with this one.
    std::uint8_t matched = 0;
};

/// How far one node has come along one chain.
class ChainProgress {
public:
    explicit ChainProgress(const Chain& chain) : window_(chain.window), steps_(chain.steps.size()) {}

    /// Takes the node's next line, which is `step`. Returns Match::matched, or 0 if it repeats a line of
    /// seconds before.
    std::uint8_t advance(std::size_t step, Time time);
    /// Forgets all lines.
    void reset() { std::ranges::fill(steps_, StepProgress()); }

private:
    struct StepProgress {
        /// For each length, the latest start of a sequence of steps that ends in this step.
        std::array<Time, mostSteps> starts;
        Time reported = Time::min();
        std::uint8_t reportedLength = 0;

        StepProgress() { starts.fill(Time::min()); }
    };

    Duration window_;
    std::vector<StepProgress> steps_;
};

class Matcher {
public:
    /// `chains` must outlive the matcher.
    explicit Matcher(std::span<const Chain> chains);

    /// The steps that a line of this shape matches. It takes microseconds, so cache the answer.
    std::vector<Place> placesOf(std::string_view shape) const;
    /// As ChainProgress::advance(), for the lines of many nodes as they come.
    std::uint8_t advance(NodeId node, Place place, Time time);

private:
    std::span<const Chain> chains_;
    std::vector<Place> places_;
    templates::OutlineIndex outlines_;
    /// By node and chain.
    std::unordered_map<std::uint64_t, ChainProgress> progress_;
};

/// Limits each node to one alarm within the horizon.
class HoldOff {
public:
    explicit HoldOff(Duration horizon) : horizon_(horizon) {}

    /// Whether the node may raise an alarm at `time`. If it may, the alarm is recorded as raised.
    bool allows(NodeId node, Time time) {
        lastAlarms_.resize(std::max(lastAlarms_.size(), indexOf(node) + 1));
        auto& last = lastAlarms_[indexOf(node)];
        if (last && std::chrono::abs(time - *last) <= horizon_) {
            return false;
        }
        last = time;
        return true;
    }

private:
    Duration horizon_;
    std::vector<std::optional<Time>> lastAlarms_;
};

/// The matches within `period`, by row. Their earlier steps may lie before it.
std::vector<Match> findMatches(const Log& log, const Period& period, std::span<const Chain> chains,
                               std::span<const NodeId> services);

/// The lines of a node that led to a match: the first of each step in the chain's window.
std::vector<LogRow> linesOf(const Log& log, const Match& match, const Chain& chain);

} // namespace faultline::prediction
