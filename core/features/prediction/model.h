#pragma once

#include "core/base/period.h"
#include "core/cluster/settings.h"
#include "core/logstore/templates/outline.h"

// A prediction model, learnt from some weeks of logs. It holds names and texts, never ids, so any case can
// use it.
namespace faultline::prediction {

inline constexpr std::size_t mostSteps = 10;

struct Step {
    /// The template, for people.
    std::string text;
    templates::Outline outline;
    /// The median time since the step before, and the median time until the failure.
    Duration delay{};
    Duration lead{};
    /// Of the failures that the chain was learnt from, the share that had this step.
    double share = 0;
};

/// The numbers of true and false alarms.
struct TrackRecord {
    std::size_t right = 0;
    std::size_t wrong = 0;

    std::optional<double> precision() const {
        return right + wrong == 0
                   ? std::nullopt
                   : std::optional(static_cast<double>(right) / static_cast<double>(right + wrong));
    }
};

/// Phrases in the order in which they come before a failure.
struct Chain {
    std::vector<Step> steps;
    /// The chain was learnt from service nodes, and is matched only on them.
    bool forServices = false;
    /// The steps of a match lie within this time.
    Duration window{};
    /// The number of matched steps that raises an alarm, as chosen in training: half of them, or more.
    std::size_t threshold = 0;
    TrackRecord inTraining;

    /// A hash of the steps, so a chain keeps its id from one week's model to the next.
    std::string id() const;
};

struct Service {
    std::string node;
    /// The nodes that failed after it in the training period, and named it in their last lines.
    std::vector<std::string> clients;
};

struct Model {
    Period training;
    std::size_t failures = 0;
    std::vector<Chain> chains;
    std::vector<Service> services;
    /// In a saved model, the user's values of the settings that Tuning reads.
    Settings settings;

    /// Null unless the node is a service node. Its domain and its letter case do not matter.
    const Service* service(std::string_view node) const;
};

/// The condition on which one chain raises an alarm.
struct Trigger {
    /// The steps that pruning leaves; none for a chain that is switched off.
    std::size_t kept = 0;
    std::size_t needed = 0;

    /// Whether a line raises an alarm if it is `step`, counted from 0, and ends `matched` steps in order.
    bool firesAt(std::size_t step, std::size_t matched) const { return step < kept && matched >= needed; }
    double similarity(std::size_t matched) const {
        return static_cast<double>(matched) / static_cast<double>(kept);
    }
};

/// The settings that turn matches into alarms. Only a change of the horizon needs new training.
struct Tuning {
    explicit Tuning(const Settings& settings);

    Trigger triggerOf(const Chain& chain) const;
    std::vector<Trigger> triggersOf(std::span<const Chain> chains) const;

    Duration horizon{};
    double similarity = 0;
    std::size_t pruned = 0;
    std::vector<std::string> off;
};

/// Those that a Tuning reads.
Settings tuningSettings(const Settings& settings);

/// Switches a chain off or, if it is off, on again.
void toggleChain(Settings& settings, const std::string& id);

} // namespace faultline::prediction
