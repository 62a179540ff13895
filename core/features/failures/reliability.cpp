#include "core/features/failures/reliability.h"

#include "core/base/ranges.h"
#include "core/features/correlation/settings.h"
#include "core/features/failures/settings.h"
#include "core/stats/counts.h"
#include "core/stats/summary.h"

#include <map>
#include <numeric>

namespace faultline::failures {
namespace {

constexpr double secondsADay = 86400;

/// For each site-wide outage, the period from its nodes' median start to their median end.
std::vector<Period> siteWideTimes(const Outages& outages) {
    std::vector<Period> times;
    for (const auto& event : outages.events) {
        if (event.kind == SharedEvent::Kind::site && !event.outages.empty()) {
            auto ends =
                mapped(event.outages, [&](OutageAt at) { return outages.periodOf(outages.all[at]).end; });
            std::ranges::sort(ends);
            times.push_back({outages.all[event.outages[ends.size() / 2]].start, ends[ends.size() / 2]});
        }
    }
    return joined(std::move(times));
}

/// The seconds that each node was down, indexed by NodeId. Outages that overlap count once.
std::vector<double> secondsDown(const Outages& outages, const Period& span, bool normalToo) {
    std::vector<double> down(outages.watched.size());
    std::vector<Time> countedUntil(down.size(), Time::min());
    for (const auto& outage : outages.all) {
        const auto period = outages.periodOf(outage);
        if (auto& until = countedUntil[indexOf(outage.node)];
            period.end > until && (normalToo || outage.kind != OutageClass::normal)) {
            down[indexOf(outage.node)] +=
                secondsWithin({std::max({until, period.start, span.start}), std::min(period.end, span.end)},
                              outages.watches[indexOf(outage.node)]);
            until = period.end;
        }
    }
    return down;
}

/// Each node's expected share of the failures, indexed by NodeId. Each failure is split evenly among the
/// nodes watched when it began, so a time with few nodes watched changes nothing for the others.
std::vector<double> sharesOfFailures(const Reliability& result) {
    auto starts = mapped(result.failures, [&](OutageAt at) { return result.outage(at).start; });
    std::ranges::sort(starts);
    const auto forEachWatch = [&](auto visit) {
        for (const auto node : result.population) {
            for (const auto& watch : result.outages->watches[indexOf(node)]) {
                visit(
                    indexOf(node),
                    static_cast<std::size_t>(std::ranges::lower_bound(starts, watch.start) - starts.begin()),
                    static_cast<std::size_t>(std::ranges::upper_bound(starts, watch.end) - starts.begin()));
            }
        }
    };
    std::vector<double> watched(starts.size() + 1);
    forEachWatch([&](std::size_t, std::size_t first, std::size_t last) {
        ++watched[first];
        --watched[last];
    });
    std::partial_sum(watched.begin(), watched.end(), watched.begin());
    std::vector<double> before(starts.size() + 1);
    for (std::size_t at = 0; at < starts.size(); ++at) {
        before[at + 1] = before[at] + (1 / std::max(watched[at], 1.0) / static_cast<double>(starts.size()));
    }
    std::vector<double> shares(result.outages->watched.size());
    forEachWatch([&](std::size_t node, std::size_t first, std::size_t last) {
        shares[node] += before[last] - before[first];
    });
    return shares;
}

/// Computes the rates and the availability. `seconds` is each node's watched time, indexed by NodeId.
void measureTime(Reliability& result, std::span<const double> seconds) {
    const auto down = secondsDown(*result.outages, *result.span, true);
    const auto unplanned = secondsDown(*result.outages, *result.span, false);
    double watched = 0;
    double lost = 0;
    double lostUnplanned = 0;
    for (const auto node : result.population) {
        result.exposure[indexOf(node)] *=
            seconds[indexOf(node)] > 0 ? std::max(0.0, 1 - (down[indexOf(node)] / seconds[indexOf(node)]))
                                       : 0;
        watched += seconds[indexOf(node)];
        lost += down[indexOf(node)];
        lostUnplanned += unplanned[indexOf(node)];
    }
    if (watched <= 0) {
        return;
    }
    // The extra nodes of `failures.fleet_size` are taken to be watched as long as the others.
    const double ofOneNode = watched / static_cast<double>(result.population.size());
    watched = ofOneNode * static_cast<double>(result.nodes);
    result.nodeDays = watched / secondsADay;
    // A listing of node states shows only which nodes are out now, and so gives no rate.
    const auto& activity = *result.outages->activity;
    if (result.cannotTell() || (!result.outages->hasHistory && !activity.span && activity.jobs.empty())) {
        return;
    }
    const auto count = static_cast<double>(result.failures.size());
    result.failuresPerThousandNodeDays = 1000 * count / result.nodeDays;
    // Records with no ends would make every node look always up.
    if (!result.mayMissOutages() && (lost > 0 || result.shown.empty())) {
        result.availability = std::max(0.0, 1 - (lost / watched));
        result.unplannedAvailability = std::max(0.0, 1 - (lostUnplanned / watched));
    }
    if (count > 0) {
        // Clamped, since a Duration holds only some 290,000 years.
        result.nodeMtbf = durationOfSeconds(std::clamp((watched - lost) / count, 0.0, 9e12));
        result.systemMtbf = durationOfSeconds(ofOneNode / count);
    }
}

void measureRepairs(Reliability& result) {
    auto repairs = mappedIfPresent(result.failures, [&](OutageAt at) {
        const auto length = result.outage(at).length();
        return length ? std::optional(secondsOf(*length)) : std::nullopt;
    });
    if (!repairs.empty()) {
        result.meanRepair = durationOfSeconds(std::accumulate(repairs.begin(), repairs.end(), 0.0) /
                                              static_cast<double>(repairs.size()));
        result.medianRepair = durationOfSeconds(stats::median(std::move(repairs)));
    }
}

/// Tests each node's count of failures, without external ones such as a rack's power loss. Time down is not
/// subtracted from a node's share, or one that is always in repair would stand out for that alone.
void findRepeaters(Reliability& result, std::span<const double> shares) {
    std::vector<std::size_t> counts(shares.size());
    std::size_t total = 0;
    for (const auto at : result.failures) {
        if (result.outage(at).kind != OutageClass::external) {
            ++counts[indexOf(result.outage(at).node)];
            ++total;
        }
    }
    std::map<std::pair<std::size_t, double>, double> chances;
    std::vector<double> p;
    for (const auto node : result.population) {
        if (const auto count = counts[indexOf(node)]; count > 1) {
            const double share =
                (shares[indexOf(node)] > 0
                     ? std::min(1.0, shares[indexOf(node)]) * static_cast<double>(result.population.size())
                     : 1) /
                static_cast<double>(result.nodes);
            const auto [known, isNew] = chances.try_emplace({count, share});
            p.push_back(known->second = isNew ? stats::binomialTail(count, total, share) : known->second);
            result.repeaters.push_back({node, count, share * static_cast<double>(total)});
        }
    }
    const auto q = stats::falseDiscoveryRates(p, result.nodes);
    for (std::size_t at = 0; at < q.size(); ++at) {
        result.repeaters[at].q = q[at];
    }
    std::ranges::stable_sort(result.repeaters, std::greater(), &Offender::failures);
}

void findPopulation(Reliability& result, const ScopeFilter& filter) {
    const auto& outages = *result.outages;
    for (std::size_t at = 0; at < outages.watched.size(); ++at) {
        const auto node = idAt<NodeId>(at);
        const auto& cadence = outages.activity->cadence(node);
        if (!filter.has(node)) {
            continue;
        }
        if (outages.watched[at]) {
            result.population.push_back(node);
            result.fullyWatched += outages.showsEveryOutageOf(node) ? 1 : 0;
            if (!cadence.rows.empty() && !cadence.heartbeatPeriod) {
                result.rarelyHeard.push_back(node);
            }
        } else if (cadence.rows.empty()) {
            result.unheard.push_back(node);
        }
    }
}

bool isSeenOnlyByJobs(const Reliability& result) {
    const auto& activity = *result.outages->activity;
    if (result.failures.empty()) {
        return !activity.span && !activity.jobs.empty() && !result.outages->hasHistory &&
               result.snapshot().records().downtimes.empty();
    }
    return std::ranges::all_of(result.failures, [&](OutageAt at) {
        const auto& outage = result.outage(at);
        return outage.pause == nullptr && outage.records.empty() && outage.reports.empty();
    });
}

/// A day or an hour, if most failures come from tables and start at local midnight or on the hour.
Duration grainOf(const Reliability& result) {
    using namespace std::chrono_literals;
    constexpr std::size_t leastHours = 5;
    std::map<SourceId, Zone> zones;
    std::size_t atMidnight = 0;
    std::vector<Time> onTheHour;
    for (const auto at : result.failures) {
        const auto& outage = result.outage(at);
        if (outage.pause != nullptr || outage.records.empty() ||
            outage.records[0]->origin != Downtime::Origin::table) {
            continue;
        }
        const auto source = outage.records[0]->evidence.source;
        const auto& zone =
            zones.try_emplace(source, result.snapshot().source(source).options.zone).first->second;
        const auto roughly = outage.start + zone.offsetsAt(outage.start).first;
        const auto wall = (outage.start + zone.offsetsAt(roughly).first).time_since_epoch();
        atMidnight += wall % 24h == 0h ? 1 : 0;
        if (wall % 1h == 0h) {
            onTheHour.push_back(outage.start);
        }
    }
    if (atMidnight * 2 > result.failures.size()) {
        return 24h;
    }
    const bool mostly = onTheHour.size() * 10 >= result.failures.size() * 9;
    return mostly && onTheHour.size() - std::ranges::unique(onTheHour).size() >= leastHours ? 1h : 0h;
}

} // namespace

Periods Reliability::observedOf(NodeId node) const {
    return span ? without(within(outages->watches[indexOf(node)], *span), siteWide) : Periods();
}

std::vector<NodeId> Reliability::offenders() const {
    return mapped(filtered(repeaters, [&](const Offender& each) { return each.q < offenderLevel; }),
                  &Offender::node);
}

Reliability measure(OutagesPtr outages, const Scope& scope, const Settings& settings) {
    const ScopeFilter filter(scope, outages->snapshot());
    Reliability result{.outages = std::move(outages),
                       .offenderLevel = settings.number(setting::hotspotLevel)};
    const auto& all = *result.outages;
    for (OutageAt at = 0; at < all.all.size(); ++at) {
        if (const auto& outage = all.all[at]; filter.has(outage.node) && filter.has(outage.start)) {
            result.shown.push_back(at);
            ++result.ofClass.at(indexOf(outage.kind));
            if (all.isFailure(outage)) {
                result.failures.push_back(at);
            }
        }
    }
    findPopulation(result, filter);
    result.seenOnlyByJobs = isSeenOnlyByJobs(result);
    result.grain = grainOf(result);
    const auto fleet =
        filter.hasEveryNode() ? static_cast<std::size_t>(settings.number(setting::fleetSize)) : 0;
    result.nodes = std::max(result.population.size(), fleet);
    const auto shares = sharesOfFailures(result);
    result.exposure = shares;

    std::vector<double> seconds(all.watched.size());
    const Period asked{scope.since.value_or(Time::min()), scope.until.value_or(Time::max())};
    if (all.span && asked.start <= all.span->end && all.span->start <= asked.end) {
        result.span = {std::max(asked.start, all.span->start), std::min(asked.end, all.span->end)};
        std::ranges::copy_if(all.gaps, std::back_inserter(result.gaps),
                             [&](const Period& gap) { return gap.overlap(*result.span) > Duration(); });
        result.siteWide = siteWideTimes(all);
        for (const auto node : result.population) {
            seconds[indexOf(node)] = secondsWithin(*result.span, all.watches[indexOf(node)]);
        }
        measureTime(result, seconds);
    }
    measureRepairs(result);
    findRepeaters(result, shares);
    return result;
}

} // namespace faultline::failures
