#include "core/features/failures/outages_by_node.h"

#include "core/features/failures/signs_of_life.h"
#include "core/features/failures/survey_steps.h"

namespace faultline::failures {
namespace {

/// Slurm marks a node down five minutes after it falls silent, and times noted by hand are rough.
constexpr Duration recordSlack = std::chrono::minutes(10);

/// Whether `record` is another outage than one from its own file. Two rows of a table are, even if they
/// overlap.
bool toldApart(const Outage& outage, const Downtime* record) {
    return record != nullptr && std::ranges::any_of(outage.records, [&](const Downtime* other) {
               return other->evidence.source == record->evidence.source &&
                      (record->origin == Downtime::Origin::table ||
                       (other->end && *other->end < record->start));
           });
}

/// Whether the node was still in this outage at `time`, as far as is known.
bool lastsUntil(const Outages& outages, const Outage& outage, Time time) {
    if (!outage.isStillDown()) {
        return false;
    }
    const auto back = outage.pause != nullptr ? std::nullopt
                                              : nextSignOfLife(*outages.activity, outage.node, outage.downBy);
    return !back || time <= *back;
}

} // namespace

std::vector<std::vector<OutageAt>> outagesOfEachNode(const Outages& outages) {
    std::vector<std::vector<OutageAt>> ofNode(outages.snapshot().nodeCount());
    for (OutageAt at = 0; at < outages.all.size(); ++at) {
        ofNode[indexOf(outages.all[at].node)].push_back(at);
    }
    return ofNode;
}

std::vector<std::vector<OutageAt>> outagesOfEachGroup(const Outages& outages,
                                                      std::span<const OutageAt> among) {
    const auto& topology = outages.snapshot().topology();
    std::vector<std::vector<OutageAt>> ofGroup(topology.groups().size());
    for (std::size_t level = 0; level < topology.levels().size(); ++level) {
        for (const auto at : among) {
            if (const auto group = topology.groupOf(outages.all[at].node, level)) {
                ofGroup[indexOf(*group)].push_back(at);
            }
        }
    }
    return ofGroup;
}

Outage* OutagesByNode::find(NodeId node, const Period& period, const Downtime* record) const {
    const bool ofTable = record != nullptr && record->origin == Downtime::Origin::table;
    Outage* nearest = nullptr;
    for (const auto at : ofNode_[indexOf(node)]) {
        auto& outage = outages_->all[at];
        const auto known = outages_->periodOf(outage);
        const bool meets = known.start <= period.end + recordSlack &&
                           (period.start <= known.end + recordSlack ||
                            (!ofTable && lastsUntil(*outages_, outage, period.start)));
        if (meets && !toldApart(outage, record) &&
            (nearest == nullptr || abs(outage.start - period.start) < abs(nearest->start - period.start))) {
            nearest = &outage;
        }
    }
    return nearest;
}

Outage& OutagesByNode::add(Outage outage) {
    ofNode_[indexOf(outage.node)].push_back(static_cast<OutageAt>(outages_->all.size()));
    return outages_->all.emplace_back(std::move(outage));
}

Outage& OutagesByNode::add(NodeId node, Time start, std::optional<Time> end) {
    const auto& cadence = outages_->activity->cadence(node);
    const auto lines = lastLinesOf(*outages_->activity, node, start);
    const bool logged = lines.telling || (cadence.heartbeatPeriod && cadence.isCovered(start));
    return add({.node = node,
                .start = start,
                .downBy = start,
                .end = end,
                .kind = logged ? OutageClass::internal : OutageClass::unknown,
                .telling = lines.telling});
}

} // namespace faultline::failures
