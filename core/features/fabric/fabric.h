#pragma once

#include "core/cluster/scope.h"
#include "core/cluster/when.h"

#include <map>

// One InfiniBand fabric, joined from all the listings of a case. docs/fabric.md gives the rules.
namespace faultline::fabric {

using DeviceAt = std::uint32_t;
using CableAt = std::uint32_t;
using LinkState = FabricListing::Link::State;

/// A line of one of Fabric::listings.
struct Sight {
    std::uint32_t listing = 0;
    std::uint32_t line = 0;
};

/// A switch, or the place of an adapter in a node. Either stays the same when its card is replaced.
struct Device {
    Subject::Kind kind = Subject::Kind::adapter;
    NodeId node = noNode;
    /// "mlx5_0" or "leaf01"; for a device with no name of its own, its id or its LID.
    std::string name;
    /// As it calls itself, where that is not its node and its name.
    std::string_view description = {};
    std::string_view serial = {};
    std::uint64_t guid = 0;
    bool hasOwnName = false;
    /// A dump of its subnet has it, so all its cables are known.
    bool isDumped = false;
    /// For a switch: 1 for a leaf, 2 for a spine and so on, and 0 if it leads to no host.
    std::uint8_t tier = 0;
    /// For a switch, an index into Fabric::blocks.
    std::uint32_t block = 0;
    Sight seen = {};
    std::vector<CableAt> cables = {};

    bool isSwitch() const { return kind == Subject::Kind::networkSwitch; }
    /// Each switch that can do SHARP has an adapter of its own.
    bool isPartOfSwitch() const { return description.ends_with("Aggregation Node"); }
    bool isNamelessHost() const {
        return kind == Subject::Kind::adapter && node == noNode && !isPartOfSwitch();
    }
};

struct End {
    DeviceAt device = 0;
    std::uint8_t port = 0;

    auto operator<=>(const End&) const = default;
};

struct Cable {
    /// The end that is nearer to the hosts.
    End lower;
    /// Absent if no source says where it leads.
    std::optional<End> upper = {};
    LinkState state = LinkState::active;
    /// As it last ran, as it once ran, and as both its ends could run.
    LinkRate rate = {};
    LinkRate fastest = {};
    LinkRate best = {};
    /// The counters of one of its ends were read.
    bool isCounted = false;
    /// The last lines that show it, its rate, and its fastest rate.
    Sight seen = {};
    Sight rateSeen = {};
    Sight fastestSeen = {};
    /// The first listing that lacks it, of those that are not known to be older than `seen`.
    std::optional<Sight> lacked = {};
    std::string_view serial = {};

    std::vector<End> ends() const { return upper ? std::vector{lower, *upper} : std::vector{lower}; }
    /// Absent if it has no other.
    std::optional<End> endBeyond(DeviceAt device) const { return lower.device == device ? upper : lower; }
};

/// What one counter of one port has read, where it has ever been above 0.
struct CounterSeries {
    struct Reading {
        std::optional<Time> time;
        double value = 0;
        Sight sight;
    };

    CableAt cable = 0;
    End port;
    PortCounter counter = PortCounter::symbolErrors;
    /// Oldest first, and then those without a time.
    std::vector<Reading> readings;
};

/// The switches of one tier that serve the same hosts, such as the leaves of a group of hosts on all its
/// rails.
struct Block {
    std::uint8_t tier = 0;
    std::vector<DeviceAt> switches = {};
    /// For a block of leaves.
    std::vector<NodeId> hosts = {};
    std::optional<std::uint32_t> parent = {};
};

/// An unbroken run of listings that show one card in one adapter's place.
struct CardRun {
    DeviceAt device = 0;
    std::uint64_t guid = 0;
    Sight first;
    Sight last;
};

struct Fabric {
    struct Listed {
        const FabricListing* listing = nullptr;
        /// A listing without a time takes that of the dump beside it.
        When when;
    };
    struct LidUse {
        DeviceAt device = 0;
        std::optional<Period> period;
    };

    std::shared_ptr<const Snapshot> snapshot;
    /// Oldest first, and then those without a time.
    std::vector<Listed> listings;
    std::vector<Device> devices;
    /// Each cable once, without those whose ports have since been cabled otherwise.
    std::vector<Cable> cables;
    /// By name.
    std::vector<DeviceAt> switches;
    /// The lower tiers first.
    std::vector<Block> blocks;
    /// By NodeId.
    std::vector<std::vector<CableAt>> cablesOfNode;
    std::vector<std::optional<std::uint32_t>> blockOfNode;
    std::vector<CounterSeries> series;
    /// What mlxlink recommended in its latest report on a cable.
    std::map<CableAt, std::pair<std::string_view, Sight>> complaints;
    std::vector<CardRun> cards;
    std::map<std::uint16_t, std::vector<LidUse>> lids;

    Evidence evidenceOf(Sight sight) const { return listings[sight.listing].listing->at(sight.line); }
    When whenOf(Sight sight) const;
    const Device& lowerOf(const Cable& cable) const { return devices[cable.lower.device]; }
    /// noNode for a trunk, and for an adapter that names no host.
    NodeId nodeOf(const Cable& cable) const { return lowerOf(cable).node; }
    bool isTrunk(const Cable& cable) const { return cable.upper && lowerOf(cable).isSwitch(); }

    /// For each block that has some of these nodes below it, which.
    std::map<std::uint32_t, std::vector<NodeId>> hostsByBlock(std::span<const NodeId> nodes) const;

    /// The device that had this LID at that time. Subnets reuse each other's LIDs, so among several those on
    /// one of the `likely` nodes come first. Absent if that does not decide.
    std::optional<DeviceAt> deviceOfLid(std::uint16_t lid, std::optional<Time> time,
                                        std::span<const NodeId> likely) const;
};
using FabricPtr = std::shared_ptr<const Fabric>;

/// Of the listings within the scope's times.
Fabric joinListings(const std::shared_ptr<const Snapshot>& snapshot, const Scope& times);

/// "mlx5_5" for "HCA-6", as Mellanox's driver numbers its adapters in their descriptions; any other name as
/// it is.
std::string deviceNameOf(std::string_view adapter);

} // namespace faultline::fabric
