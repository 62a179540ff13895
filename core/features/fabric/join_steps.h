#pragma once

#include "core/features/fabric/fabric.h"

// The steps of joinListings(), in their order.
namespace faultline::fabric {

/// By listing, and then by the index of a device in that listing.
using DeviceMap = std::vector<std::vector<DeviceAt>>;

/// By device and port number.
class CablesAtPorts {
public:
    /// The port had a cable whose other end has since been cabled elsewhere.
    static constexpr CableAt vacated = UINT32_MAX - 1;
    static constexpr CableAt none = UINT32_MAX;

    explicit CablesAtPorts(std::size_t devices) : ports_(devices) {}

    CableAt& operator[](End end) {
        auto& own = ports_[end.device];
        own.resize(std::max<std::size_t>(own.size(), end.port + 1U), none);
        return own[end.port];
    }
    std::optional<CableAt> find(End end) const {
        const auto& own = ports_[end.device];
        return end.port < own.size() && own[end.port] < vacated ? std::optional(own[end.port]) : std::nullopt;
    }

private:
    std::vector<std::vector<CableAt>> ports_;
};

/// Fills in the devices, the cards and the LIDs.
DeviceMap identifyDevices(Fabric& fabric);
/// Fills in the cables, with their ends in no order yet.
CablesAtPorts joinCables(Fabric& fabric, const DeviceMap& devices);
/// Fills in the series and the notes, and adds a cable for a port that only its counters show.
void joinCounters(Fabric& fabric, const DeviceMap& devices, CablesAtPorts& ports);
/// Fills in the tiers, the blocks and the lists of cables, and puts each cable's ends in order.
void arrangeTiers(Fabric& fabric);

} // namespace faultline::fabric
