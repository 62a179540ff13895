#pragma once

#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/past.h"

// The data that chains are learnt from: the phrases before failures, and at ordinary times.
namespace faultline::prediction {

/// The phrases that one node logged within one horizon.
struct Window {
    struct Occurrence {
        TemplateId phrase{};
        LogRow row = 0;
    };

    NodeId node{};
    Time end;
    /// The first line of each phrase, sorted by phrase.
    std::vector<Occurrence> occurrences;

    std::optional<LogRow> find(TemplateId phrase) const;
};

struct TrainingData {
    const Past* past = nullptr;
    Duration horizon{};
    bool ofServices = false;
    /// Each ends at a failure. Routine phrases, such as a heartbeat, are left out of all windows.
    std::vector<Window> beforeFailures;
    /// A random sample of the windows from any time that have two phrases or more.
    std::vector<Window> ordinary;
    /// Indexed by TemplateId: the probability that a node logs the phrase within a horizon.
    std::vector<double> chances;
    /// The phrases that come before failures significantly often, the most significant first.
    std::vector<TemplateId> predictive;

    /// The fewest failures that a chain is learnt from. Service nodes are few, and each failure is costly.
    std::size_t leastSupport() const { return ofServices ? 1 : 3; }
    /// The p of a phrase occurring in `count` of `windows`. Absent unless p is small and the count is several
    /// times the expected one.
    std::optional<double> pValue(TemplateId phrase, std::size_t count, std::size_t windows) const;
};

/// Gathers from the service nodes if any are given, and else from all nodes.
TrainingData gatherTrainingData(const Past& past, const AlarmClassifier& classifier,
                                std::span<const NodeId> services = {});

} // namespace faultline::prediction
