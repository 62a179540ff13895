#pragma once

#include "core/features/prediction/alarm_classifier.h"
#include "core/features/prediction/past.h"

// What nodes said before they failed, beside what they say at any time.
namespace faultline::prediction {

/// One node's lines within one horizon.
struct Passage {
    struct Saying {
        TemplateId phrase{};
        LogRow row = 0;
    };

    NodeId node{};
    Time end;
    /// The first line of each phrase, by phrase.
    std::vector<Saying> sayings;

    std::optional<LogRow> find(TemplateId phrase) const;
};

struct Preludes {
    const Past* past = nullptr;
    Duration horizon{};
    bool ofServices = false;
    /// Each ends with a failure. Routine phrases, such as a heartbeat, are left out of all passages.
    std::vector<Passage> beforeFailures;
    /// A sample of those from any time that have two phrases or more.
    std::vector<Passage> ordinary;
    /// Indexed by TemplateId: the chance that a node says it within a horizon.
    std::vector<double> chances;
    /// The phrases that come before failures more often than chance would have it, the surest first.
    std::vector<TemplateId> telling;

    /// The fewest failures that a chain is learnt from. Service nodes are few, and each failure is costly.
    std::size_t leastSupport() const { return ofServices ? 1 : 3; }
    /// The chance of a phrase being in so many passages; absent unless that is small, and they are far more
    /// than chance gives.
    std::optional<double> surprise(TemplateId phrase, std::size_t count, std::size_t passages) const;
};

/// Of the service nodes if any are given, and else of all nodes.
Preludes gatherPreludes(const Past& past, const AlarmClassifier& classifier,
                        std::span<const NodeId> services = {});

} // namespace faultline::prediction
