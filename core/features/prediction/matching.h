#pragma once

#include "core/features/prediction/model.h"
#include "core/logstore/log.h"

// Following each node's lines through the chains. Training, testing and a live log all go through here.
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
    /// The most steps that the node said in order within the chain's window, this one being the last.
    std::uint8_t matched = 0;
};

class Matcher {
public:
    /// The chains must outlive it.
    explicit Matcher(std::span<const Chain> chains);

    /// The steps that a line of this shape is. It takes microseconds, so keep the answer.
    std::vector<Place> placesOf(std::string_view shape) const;
    /// Takes a node's next line, and gives Match::matched; or 0 if the line only repeats what was just said.
    std::uint8_t advance(NodeId node, Place place, Time time);

private:
    struct Trail {
        /// For each length, the latest start of a run of steps that ends in this one.
        std::array<Time, mostSteps> starts;
        Time reported = Time::min();
        std::uint8_t reportedLength = 0;

        Trail() { starts.fill(Time::min()); }
    };

    std::span<const Chain> chains_;
    std::vector<Place> places_;
    templates::OutlineIndex outlines_;
    /// By node and chain, one for each step.
    std::unordered_map<std::uint64_t, std::vector<Trail>> trails_;
};

/// A node raises one alarm within the horizon.
class HoldOff {
public:
    explicit HoldOff(Duration horizon) : horizon_(horizon) {}

    /// If so, the alarm counts as raised.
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

/// The matches within `period`, by row. A run of steps may have begun before it.
std::vector<Match> findMatches(const Log& log, const Period& period, std::span<const Chain> chains,
                               std::span<const NodeId> services);

/// The lines of a node that led to a match: the first of each step in the chain's window.
std::vector<LogRow> linesOf(const Log& log, const Match& match, const Chain& chain);

} // namespace faultline::prediction
