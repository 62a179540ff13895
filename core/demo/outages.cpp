#include "core/demo/outages.h"

#include "core/base/time.h"
#include "core/demo/story.h"

#include <algorithm>

namespace faultline::demo {
namespace {

class Plan {
public:
    explicit Plan(stats::Random& random) : random_(&random) {}

    /// Adds an outage within `spread` after `at`, unless it would be near another one or the collection gap.
    void add(int node, double at, double spread, double length, Outage::Kind kind) {
        const double from = at + (spread * random_->uniform());
        const double to = from + length + (10 * minute * random_->uniform());
        const auto isNear = [&](double start, double end) {
            return start - (2 * hour) < to && from < end + (2 * hour);
        };
        if (node != untestedNode && !isNear(collectorGap.first, collectorGap.second) &&
            std::ranges::none_of(outages, [&](const Outage& other) {
                return other.node == node && isNear(other.from, other.to);
            })) {
            outages.push_back({node, from, to, kind});
        }
    }

    void addAtAnyTime(int node, Outage::Kind kind) {
        add(node, 6 * hour, loggedSpan - day, (1 + (4 * random_->uniform())) * hour, kind);
    }

    std::vector<Outage> outages;

private:
    stats::Random* random_;
};

} // namespace

std::vector<Outage> planOutages(stats::Random& random) {
    using enum Outage::Kind;
    Plan plan(random);
    for (int node = 1; node <= fileServer; ++node) {
        plan.add(node, (5 * day) + (8 * hour), 4 * minute, 4 * hour, maintenance);
    }
    for (const int node : nodesOfRack(darkRack)) {
        plan.add(node, (3 * day) + (15 * hour), 0, 3 * hour, silent);
    }
    plan.add(fileServer, serverFailure, 0, 50 * minute, server);
    for (const int node : {8, 41, 77, 95, 141, 166, 190}) {
        plan.add(node, serverFailure + (5 * minute), 7 * minute, 2 * hour, client);
    }
    plan.add(fileServer, earlierServerFailure, 0, 50 * minute, server);
    for (const int node : {23, 41, 141}) {
        plan.add(node, earlierServerFailure + (5 * minute), 7 * minute, 2 * hour, client);
    }
    for (const int slot : {1, 4, 8, 13, 16}) {
        plan.add(nodesOfRack(crashedRack).at(static_cast<std::size_t>(slot)), (9 * day) + (11 * hour), 80,
                 90 * minute, outOfMemory);
    }
    plan.add(missingGpuNode, (12 * day) + (14 * hour), 0, 3 * hour, gpu);
    for (int failure = 0; failure < 14; ++failure) {
        plan.addAtAnyTime(hotChassisStart + (failure % nodesPerChassis), silent);
    }
    for (const auto& [kind, count] : {std::pair(panic, 3), {fan, 18}, {memory, 16}, {fabric, 14}}) {
        for (int failure = 0; failure < count; ++failure) {
            plan.addAtAnyTime(1 + static_cast<int>(random.below(nodeCount)), kind);
        }
    }
    std::ranges::stable_sort(plan.outages, {}, &Outage::from);
    return std::move(plan.outages);
}

std::string stampAt(const char* pattern, double seconds) {
    static const auto start = parseTime(firstRound).value();
    return formatUtc(pattern, timeFromSeconds(secondsOf(start) + seconds));
}

} // namespace faultline::demo
