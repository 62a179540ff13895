#include "core/features/fabric/fabric.h"

#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/scanner.h"
#include "core/features/fabric/join_steps.h"

#include <set>

namespace faultline::fabric {
namespace {

/// Of the tools that are run together, only ibnetdiscover and ibdiagnet print the time.
void shareTimesWithinFolders(std::span<Fabric::Listed> listings) {
    constexpr std::chrono::minutes oneCollection(30);
    const auto hasOwnTime = [](const Fabric::Listed& each) {
        return each.listing->isDump() && each.listing->time != each.when.source->date;
    };
    // A folder that is written again at each collection has several times, so each import is taken by itself.
    std::map<std::string_view, Time> importOfPath;
    std::set<std::string_view> rewritten;
    for (const auto& [listing, when] : listings) {
        if (importOfPath.try_emplace(when.source->path, when.source->imported).first->second !=
            when.source->imported) {
            rewritten.insert(when.source->folder());
        }
    }
    const auto keyOf = [&](const Fabric::Listed& each) {
        const auto folder = each.when.source->folder();
        return std::pair(folder, rewritten.contains(folder) ? each.when.source->imported : Time());
    };
    std::map<std::pair<std::string_view, Time>, std::optional<Period>> printed;
    for (const auto& each : listings) {
        if (hasOwnTime(each)) {
            widen(printed[keyOf(each)], {*each.when.time, *each.when.time});
        }
    }
    std::map<std::tuple<std::string_view, Time, FabricListing::Tool>, std::size_t> undated;
    for (const auto& each : listings) {
        undated[std::tuple_cat(keyOf(each), std::tuple(each.listing->tool))] += each.when.time ? 0 : 1;
    }
    for (auto& each : listings) {
        const auto found = printed.find(keyOf(each));
        if (found == printed.end() || hasOwnTime(each) || found->second->length() > oneCollection) {
            continue;
        }
        // Two undated runs of a tool that walks the whole fabric are not both of that moment.
        const bool isAlone = each.listing->tool > FabricListing::Tool::ibqueryerrors ||
                             undated[std::tuple_cat(keyOf(each), std::tuple(each.listing->tool))] == 1;
        const auto time = found->second->end;
        if (auto& when = each.when;
            when.time ? when.isDate() && when.time <= time && time <= when.end() : isAlone) {
            when.time = time;
            when.length = {};
        }
    }
}

std::vector<Fabric::Listed> listingsWithin(const Snapshot& snapshot, const ScopeFilter& times) {
    auto listings = mapped(snapshot.records().fabric, [&](const FabricListing& listing) {
        return Fabric::Listed{&listing, whenOf(snapshot, listing.time, listing.evidence)};
    });
    shareTimesWithinFolders(listings);
    std::erase_if(listings, [&](const Fabric::Listed& each) {
        // A series has the time of its last sample.
        const auto isWithin = [&](const FabricListing::Count& count) {
            return count.time && times.has(count.time);
        };
        return !times.has(each.when.time) && std::ranges::none_of(each.listing->counts, isWithin);
    });
    std::ranges::stable_sort(listings, {}, [](const Fabric::Listed& each) {
        return std::tuple(each.when.time.value_or(Time::max()), each.when.imported, each.listing->tool);
    });
    return listings;
}

Duration distanceFrom(const std::optional<Period>& period, std::optional<Time> time) {
    if (!period) {
        return Duration();
    }
    // Without a time, the latest use counts.
    const auto at = time.value_or(std::chrono::sys_days(std::chrono::year(9999) / 1 / 1));
    return std::max({Duration(), period->start - at, at - period->end});
}

} // namespace

When Fabric::whenOf(Sight sight) const {
    auto when = listings[sight.listing].when;
    when.line = sight.line;
    return when;
}

std::map<std::uint32_t, std::vector<NodeId>> Fabric::hostsByBlock(std::span<const NodeId> nodes) const {
    std::map<std::uint32_t, std::vector<NodeId>> hosts;
    for (const auto node : nodes) {
        for (auto block = blockOfNode[indexOf(node)]; block; block = blocks[*block].parent) {
            hosts[*block].push_back(node);
        }
    }
    return hosts;
}

std::optional<DeviceAt> Fabric::deviceOfLid(std::uint16_t lid, std::optional<Time> time,
                                            std::span<const NodeId> likely) const {
    constexpr std::chrono::hours asNear(1);
    const auto found = lids.find(lid);
    if (found == lids.end()) {
        return std::nullopt;
    }
    auto uses = filtered(found->second, [&](const LidUse& use) {
        return std::ranges::count(likely, devices[use.device].node) > 0;
    });
    uses = uses.empty() ? found->second : uses;
    std::ranges::stable_sort(uses, {}, [&](const LidUse& use) { return distanceFrom(use.period, time); });
    const bool isClear = uses.size() == 1 ||
                         (uses[0].period && uses[1].period &&
                          distanceFrom(uses[1].period, time) - distanceFrom(uses[0].period, time) > asNear);
    return isClear ? std::optional(uses[0].device) : std::nullopt;
}

Fabric joinListings(const std::shared_ptr<const Snapshot>& snapshot, const Scope& times) {
    const ScopeFilter filter({.since = times.since, .until = times.until}, *snapshot);
    Fabric fabric{.snapshot = snapshot, .listings = listingsWithin(*snapshot, filter)};
    const auto devices = identifyDevices(fabric);
    auto ports = joinCables(fabric, devices);
    joinCounters(fabric, devices, ports);
    for (auto& series : fabric.series) {
        std::erase_if(series.readings, [&](const auto& reading) { return !filter.has(reading.time); });
    }
    std::erase_if(fabric.series, [](const CounterSeries& series) { return series.readings.empty(); });
    arrangeTiers(fabric);
    return fabric;
}

std::string deviceNameOf(std::string_view adapter) {
    auto rest = adapter;
    const auto number = take(rest, "HCA-") ? parseInteger(rest) : std::nullopt;
    return number > 0 ? "mlx5_" + std::to_string(*number - 1) : std::string(adapter);
}

} // namespace faultline::fabric
