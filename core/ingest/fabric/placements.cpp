#include "core/ingest/fabric/placements.h"

#include "core/base/ranges.h"
#include "core/cluster/switch_tiers.h"
#include "core/ingest/switch_tree.h"

namespace faultline::ingest::fabric {
namespace {

/// Sorted indexes of devices.
using Leaves = std::vector<std::uint32_t>;

/// A host with a nameless adapter shows on only some of its rails. It belongs with the hosts that show on
/// all.
void completeRails(std::vector<Leaves>& leavesOfHost) {
    std::map<Leaves, std::size_t> hosts;
    for (const auto& leaves : leavesOfHost) {
        ++hosts[leaves];
    }
    std::map<Leaves, const Leaves*> completed;
    for (const auto& [leaves, count] : hosts) {
        const auto* best = &leaves;
        for (const auto& [wider, widerCount] : hosts) {
            if (!leaves.empty() && wider.size() > best->size() && widerCount >= count &&
                std::ranges::includes(wider, leaves)) {
                best = &wider;
            }
        }
        completed[leaves] = best;
    }
    for (auto& leaves : leavesOfHost) {
        leaves = *completed.at(leaves);
    }
}

std::string nameOfSwitch(const Records& records, const FabricListing::Device& device) {
    return device.subject.name != TextId::none
               ? records.text(device.subject.name)
               : idOfDevice(device.subject.kind, device.guid != 0 ? device.guid : device.portGuid);
}

} // namespace

void placeHosts(Parse& file, const FabricListing& listing) {
    const auto& devices = listing.devices;
    const auto isSwitch = [&](std::uint32_t at) {
        return devices[at].subject.kind == Subject::Kind::networkSwitch;
    };
    std::vector<CabledSwitch> cabled(devices.size());
    std::vector<Leaves> leavesOfHost(file.records.hosts.size());
    const auto join = [&](std::uint32_t own, std::uint32_t other) {
        if (const auto node = devices[own].subject.node; isSwitch(other) && node != noNode) {
            leavesOfHost[indexOf(node)].push_back(other);
        } else if (isSwitch(other) && isSwitch(own)) {
            cabled[own].neighbours.push_back(other);
        }
    };
    for (const auto& link : listing.links) {
        if (link.peer) {
            join(link.port.device, link.peer->device);
            join(link.peer->device, link.port.device);
        }
    }
    std::ranges::for_each(leavesOfHost, [](Leaves& leaves) { sortUnique(leaves); });
    std::ranges::for_each(cabled, [](CabledSwitch& each) { sortUnique(each.neighbours); });
    completeRails(leavesOfHost);

    Switches switches;
    std::vector<Switches::iterator> entries(devices.size());
    for (const auto at : indexesWhere<std::uint32_t>(devices.size(), isSwitch)) {
        entries[at] =
            switches.try_emplace(nameOfSwitch(file.records, devices[at]), Switch{.line = devices[at].line})
                .first;
    }
    for (std::size_t host = 0; host < leavesOfHost.size(); ++host) {
        for (const auto leaf : leavesOfHost[host]) {
            ++cabled[leaf].hosts;
            entries[leaf]->second.nodes.push_back(file.records.hosts[host]);
        }
    }
    const auto tiers = tiersOf(cabled);
    for (std::size_t at = 0; at < devices.size(); ++at) {
        for (const auto other : cabled[at].neighbours) {
            if (tiers[other] > 0 && tiers[other] < tiers[at]) {
                entries[at]->second.children.push_back(entries[other]->first);
            }
        }
    }
    placeUnderSwitches(file, switches);
}

} // namespace faultline::ingest::fabric
