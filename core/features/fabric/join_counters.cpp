#include "core/base/disjoint_sets.h"
#include "core/base/ranges.h"
#include "core/features/fabric/join_steps.h"

#include <set>

namespace faultline::fabric {
namespace {

/// ibqueryerrors does not name the ports that are clean. This tells which devices a run of it has asked, from
/// how many it says that it asked.
class QueryReach {
public:
    QueryReach(const Fabric& fabric, const DeviceMap& devices)
        : fabric_(&fabric), devices_(&devices), subnets_(fabric.devices.size()),
          sizes_(fabric.devices.size()), askedWith_(fabric.devices.size()) {
        for (const auto& cable : fabric.cables) {
            subnets_.union_set(cable.lower.device, cable.upper.value_or(cable.lower).device);
        }
        for (DeviceAt at = 0; at < fabric.devices.size(); ++at) {
            auto& [all, switches] = sizes_[subnets_.find_set(at)];
            ++all;
            switches += fabric.devices[at].isSwitch() ? 1 : 0;
        }
        for (std::size_t listing = 0; listing < devices.size(); ++listing) {
            for (const auto at : devices[listing]) {
                askedWith_[at] = std::max(askedWith_[at], fabric.listings[listing].listing->devicesAsked);
            }
        }
    }

    /// By device.
    std::vector<bool> of(std::uint32_t listing) {
        // Some devices are off, and with --switch it asks no adapter.
        constexpr double most = 0.75;
        const double asked = fabric_->listings[listing].listing->devicesAsked;
        std::set<std::size_t> named;
        for (const auto at : (*devices_)[listing]) {
            if (fabric_->devices[at].isDumped) {
                named.insert(subnets_.find_set(at));
            }
        }
        std::vector<bool> reached(fabric_->devices.size());
        for (DeviceAt at = 0; at < reached.size(); ++at) {
            const auto& device = fabric_->devices[at];
            const auto subnet = subnets_.find_set(at);
            const auto [all, switches] = sizes_[subnet];
            // A run that names no device may be of a larger subnet.
            const bool isItsSubnet = named.empty() ? asked * most <= all : named.contains(subnet);
            reached[at] = device.isDumped
                              ? isItsSubnet && asked >= most * (device.isSwitch() ? switches : all)
                              : askedWith_[at] > 0 && asked >= most * askedWith_[at];
        }
        return reached;
    }

private:
    const Fabric* fabric_;
    const DeviceMap* devices_;
    DisjointSets subnets_;
    /// By a subnet's representative: its devices, and its switches.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> sizes_;
    /// By device: the most devices asked by a run that names it.
    std::vector<std::uint32_t> askedWith_;
};

class CounterJoiner {
public:
    CounterJoiner(Fabric& fabric, const DeviceMap& devices, CablesAtPorts& ports)
        : fabric_(&fabric), devices_(&devices), ports_(&ports) {}

    void addCountsOf(std::uint32_t listing) {
        const auto& [listed, when] = fabric_->listings[listing];
        for (const auto& count : listed->counts) {
            const auto port = endOf(listing, count.port);
            const Sight sight{listing, count.line};
            if (const auto cable = cableAt(port, sight)) {
                auto& series = series_[keyOf(port, count.counter, *listed)];
                series.cable = *cable;
                series.port = port;
                series.counter = count.counter;
                series.readings.push_back({count.time ? count.time : when.time, count.value, sight});
            }
        }
    }

    void addNotesOf(std::uint32_t listing) {
        const auto& listed = *fabric_->listings[listing].listing;
        for (const auto& link : listed.tool == FabricListing::Tool::mlxlink
                                    ? listed.links
                                    : std::span<const FabricListing::Link>()) {
            fabric_->complaints.erase(ports_->find(endOf(listing, link.port)).value_or(CablesAtPorts::none));
        }
        for (const auto& note : listed.notes) {
            const auto port = endOf(listing, note.port);
            const Sight sight{listing, note.line};
            if (note.kind == FabricListing::Note::Kind::complaint) {
                if (const auto cable = cableAt(port, sight)) {
                    fabric_->complaints[*cable] = {note.text, sight};
                }
            } else if (port.port == 0) {
                fabric_->devices[port.device].serial = note.text;
            } else if (const auto cable = ports_->find(port)) {
                fabric_->cables[*cable].serial = note.text;
            }
        }
    }

    /// A port that was read, and has no count, had counted nothing.
    void addZerosOf(std::uint32_t listing) {
        const auto& listed = *fabric_->listings[listing].listing;
        std::set<End> down;
        for (const auto& link : listed.counted.empty() || listed.isDump()
                                    ? std::span<const FabricListing::Link>()
                                    : listed.links) {
            if (link.state == LinkState::down) {
                down.insert(endOf(listing, link.port));
            }
        }
        for (const auto& counted : listed.counted) {
            const auto port = endOf(listing, counted);
            const Sight sight{listing, listed.devices[counted.device].line};
            // Only an adapter that is asked by itself can be taken to have a cable.
            const bool hasCable =
                !fabric_->devices[port.device].isSwitch() && !listed.isDump() && !down.contains(port);
            if (const auto cable = hasCable ? cableAt(port, sight) : ports_->find(port)) {
                fabric_->cables[*cable].isCounted = true;
                for (auto each = series_.lower_bound({port, {}, false});
                     each != series_.end() && each->second.port == port; ++each) {
                    addZero(*each, sight);
                }
            }
        }
    }

    void addZerosOfQuery(std::uint32_t listing, const std::vector<bool>& reached) {
        for (auto& cable : fabric_->cables) {
            cable.isCounted = cable.isCounted || reached[cable.lower.device] ||
                              (cable.upper && reached[cable.upper->device]);
        }
        const auto line = static_cast<std::uint32_t>(fabric_->listings[listing].listing->evidence.line);
        for (auto& each : series_) {
            if (reached[each.second.port.device]) {
                addZero(each, {listing, line});
            }
        }
    }

    void finish() {
        for (auto& [key, series] : series_) {
            std::ranges::stable_sort(series.readings, {}, [](const CounterSeries::Reading& each) {
                return std::pair(each.time.value_or(Time::max()), each.sight.listing);
            });
            fabric_->cables[series.cable].isCounted = true;
            fabric_->series.push_back(std::move(series));
        }
    }

private:
    /// mlxlink reads counters of its own, which are cleared apart from the others.
    using Key = std::tuple<End, PortCounter, bool>;

    static Key keyOf(End port, PortCounter counter, const FabricListing& listing) {
        return {port, counter, listing.tool == FabricListing::Tool::mlxlink};
    }

    End endOf(std::uint32_t listing, FabricListing::Port port) const {
        return {(*devices_)[listing][port.device], port.number};
    }

    /// Absent for a switch's own port 0, and for a port whose cable has been moved away.
    std::optional<CableAt> cableAt(End port, Sight sight) {
        auto& at = (*ports_)[port];
        if (at == CablesAtPorts::none && port.port > 0) {
            at = static_cast<CableAt>(fabric_->cables.size());
            fabric_->cables.push_back({.lower = port, .seen = sight});
        }
        return ports_->find(port);
    }

    void addZero(std::pair<const Key, CounterSeries>& entry, Sight sight) const {
        auto& [key, series] = entry;
        const auto& [listed, when] = fabric_->listings[sight.listing];
        const auto time = when.time;
        const auto isOfThatMoment = [&](const CounterSeries::Reading& each) {
            constexpr std::chrono::minutes oneCollection(10);
            return each.sight.listing == sight.listing ||
                   (each.value > 0 && each.time && time &&
                    std::chrono::abs(*each.time - *time) < oneCollection &&
                    listed->tool == FabricListing::Tool::ibqueryerrors);
        };
        if (listed->counters.at(indexOf(series.counter)) &&
            key == keyOf(series.port, series.counter, *listed) &&
            std::ranges::none_of(series.readings, isOfThatMoment)) {
            series.readings.push_back({time, 0, sight});
        }
    }

    Fabric* fabric_;
    const DeviceMap* devices_;
    CablesAtPorts* ports_;
    std::map<Key, CounterSeries> series_;
};

} // namespace

void joinCounters(Fabric& fabric, const DeviceMap& devices, CablesAtPorts& ports) {
    CounterJoiner joiner(fabric, devices, ports);
    const auto count = static_cast<std::uint32_t>(fabric.listings.size());
    for (std::uint32_t listing = 0; listing < count; ++listing) {
        joiner.addCountsOf(listing);
        joiner.addNotesOf(listing);
    }
    QueryReach reach(fabric, devices);
    for (std::uint32_t listing = 0; listing < count; ++listing) {
        joiner.addZerosOf(listing);
        if (fabric.listings[listing].listing->devicesAsked > 0) {
            joiner.addZerosOfQuery(listing, reach.of(listing));
        }
    }
    joiner.finish();
}

} // namespace faultline::fabric
