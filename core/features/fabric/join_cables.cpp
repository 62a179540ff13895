#include "core/base/ranges.h"
#include "core/features/fabric/join_steps.h"

namespace faultline::fabric {
namespace {

class CableJoiner {
public:
    CableJoiner(Fabric& fabric, const DeviceMap& devices)
        : fabric_(&fabric), devices_(&devices), ports_(fabric.devices.size()) {}

    /// Listings must come in order of time.
    void addLinksOf(std::uint32_t listing) {
        for (const auto& link : fabric_->listings[listing].listing->links) {
            if (link.state == LinkState::down || link.port.number == 0) {
                continue;
            }
            const auto own = endOf(listing, link.port);
            const auto at = link.peer ? cableBetween(own, endOf(listing, *link.peer)) : cableAt(own);
            update(cables_[at], link, {listing, link.line});
        }
    }

    /// Notes the cables that this listing shows to be down, or should have and does not.
    void addAbsencesIn(std::uint32_t listing) {
        const auto& listed = *fabric_->listings[listing].listing;
        for (const auto& link : listed.links) {
            if (const auto at =
                    link.state == LinkState::down ? ports_.find(endOf(listing, link.port)) : std::nullopt) {
                noteAbsence(*at, {listing, link.line});
            }
        }
        if (!listed.isWhole) {
            return;
        }
        std::vector<std::uint32_t> lineOfDevice(fabric_->devices.size());
        for (std::size_t own = 0; own < listed.devices.size(); ++own) {
            // A dump cannot show the other subnets of a dual-port adapter, so only a switch speaks for its
            // ports.
            if (const auto at = (*devices_)[listing][own]; fabric_->devices[at].isSwitch()) {
                lineOfDevice[at] = listed.devices[own].line;
            }
        }
        std::vector<bool> isListed(cables_.size());
        for (const auto& link : listed.links) {
            if (const auto at =
                    link.state != LinkState::down ? ports_.find(endOf(listing, link.port)) : std::nullopt) {
                isListed[*at] = true;
            }
        }
        for (CableAt at = 0; at < cables_.size(); ++at) {
            const auto& cable = cables_[at];
            if (const auto line = cable.upper ? std::max(lineOfDevice[cable.lower.device],
                                                         lineOfDevice[cable.upper->device])
                                              : 0;
                line > 0 && !isListed[at]) {
                noteAbsence(at, {listing, line});
            }
        }
    }

    CablesAtPorts finish() {
        for (CableAt at = 0; at < cables_.size(); ++at) {
            if (!isRetired_[at]) {
                std::ranges::for_each(cables_[at].ends(), [&](End end) {
                    ports_[end] = static_cast<CableAt>(fabric_->cables.size());
                });
                fabric_->cables.push_back(cables_[at]);
            }
        }
        return std::move(ports_);
    }

private:
    End endOf(std::uint32_t listing, FabricListing::Port port) const {
        return {(*devices_)[listing][port.device], port.number};
    }

    CableAt add(End end) {
        cables_.push_back({.lower = end});
        isRetired_.push_back(false);
        return ports_[end] = static_cast<CableAt>(cables_.size() - 1);
    }

    CableAt cableAt(End end) {
        const auto known = ports_.find(end);
        return known ? *known : add(end);
    }

    CableAt cableBetween(End a, End b) {
        const auto atA = ports_.find(a);
        if (atA && atA == ports_.find(b)) {
            return *atA;
        }
        std::optional<CableAt> kept;
        for (const auto end : {a, b}) {
            const auto old = ports_.find(end);
            if (old && !kept && !cables_[*old].upper) {
                kept = old;
            } else if (old) {
                isRetired_[*old] = true;
                std::ranges::for_each(cables_[*old].ends(),
                                      [&](End own) { ports_[own] = CablesAtPorts::vacated; });
            }
        }
        const auto at = kept ? *kept : add(a);
        cables_[at].lower = a;
        cables_[at].upper = b;
        return ports_[a] = ports_[b] = at;
    }

    static void update(Cable& cable, const FabricListing::Link& link, Sight sight) {
        cable.seen = sight;
        cable.state = link.state;
        if (!link.rate.isKnown()) {
            return;
        }
        // Only some tools tell the best rate, which holds for as long as the link runs as it did.
        cable.best = link.best.isKnown() || link.rate != cable.rate ? link.best : cable.best;
        cable.rate = link.rate;
        cable.rateSeen = sight;
        if (link.rate.gbps() >= cable.fastest.gbps()) {
            cable.fastest = link.rate;
            cable.fastestSeen = sight;
        }
    }

    void noteAbsence(CableAt at, Sight sight) {
        auto& cable = cables_[at];
        if (!cable.lacked && !isAfter(fabric_->whenOf(cable.seen), fabric_->whenOf(sight))) {
            cable.lacked = sight;
        }
    }

    Fabric* fabric_;
    const DeviceMap* devices_;
    CablesAtPorts ports_;
    std::vector<Cable> cables_;
    /// By cable: one of its ports has since been cabled otherwise.
    std::vector<bool> isRetired_;
};

} // namespace

CablesAtPorts joinCables(Fabric& fabric, const DeviceMap& devices) {
    CableJoiner joiner(fabric, devices);
    for (std::uint32_t listing = 0; listing < fabric.listings.size(); ++listing) {
        joiner.addLinksOf(listing);
    }
    for (std::uint32_t listing = 0; listing < fabric.listings.size(); ++listing) {
        joiner.addAbsencesIn(listing);
    }
    return joiner.finish();
}

} // namespace faultline::fabric
