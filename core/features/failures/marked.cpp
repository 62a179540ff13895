#include "core/features/failures/marked.h"

#include "core/base/ranges.h"

#include <algorithm>

namespace faultline::failures {

std::vector<OutageName> namesOf(const Outages& outages, const OutageIndexes& marked) {
    return mapped(marked, [&](OutageAt at) {
        return OutageName(outages.snapshot().name(outages.all[at].node), outages.all[at].start);
    });
}

OutageIndexes findNamed(const Outages& outages, std::span<const OutageName> names) {
    OutageIndexes marked;
    for (const auto& [name, start] : names) {
        const auto node = outages.snapshot().findNode(name);
        const auto found = std::ranges::lower_bound(
            outages.all, std::pair(start, node.value_or(NodeId())), {},
            [](const Outage& outage) { return std::pair(outage.start, outage.node); });
        if (found != outages.all.end() && found->start == start && found->node == node) {
            marked.push_back(static_cast<OutageAt>(found - outages.all.begin()));
        }
    }
    std::ranges::sort(marked);
    return marked;
}

bool isPartOf(NodeId node, Ref subject, const Topology& topology) {
    const auto group = idAt<GroupId>(subject.id);
    return subject.kind == Ref::Kind::group ? topology.groupOf(node, topology.group(group).level) == group
                                            : subject == Ref(node);
}

OutageIndexes outagesOf(const Outages& outages, Ref subject) {
    return indexesWhere<OutageAt>(outages.all.size(), [&](OutageAt at) {
        return isPartOf(outages.all[at].node, subject, outages.snapshot().topology());
    });
}

Scope scopeAround(const Outages& outages, const OutageIndexes& marked) {
    constexpr std::chrono::minutes margin(15);
    Scope scope;
    for (const auto at : marked) {
        const auto period = outages.periodOf(outages.all[at]);
        scope.since = std::min<Time>(std::chrono::floor<std::chrono::seconds>(period.start - margin),
                                     scope.since.value_or(Time::max()));
        scope.until = std::max<Time>(std::chrono::ceil<std::chrono::seconds>(period.end + margin),
                                     scope.until.value_or(Time::min()));
        scope.nodes.push_back(outages.snapshot().name(outages.all[at].node));
    }
    sortUnique(scope.nodes);
    return scope;
}

} // namespace faultline::failures
