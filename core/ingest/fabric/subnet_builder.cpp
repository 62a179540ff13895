#include "core/ingest/fabric/subnet_builder.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/ingest/fabric/descriptions.h"
#include "core/ingest/fabric/placements.h"

namespace faultline::ingest::fabric {

SubnetBuilder::SubnetBuilder(Parse& file, Listing::Tool tool, std::optional<Time> time, LineNumber line)
    : listing{.tool = tool, .time = time ? time : file.source().date, .evidence = file.at(line)},
      file_(&file) {}

std::uint32_t SubnetBuilder::device(Key key, const Mention& mention, LineNumber line) {
    const auto [entry, isNew] = byKey_.try_emplace(key, static_cast<std::uint32_t>(described_.size()));
    if (isNew) {
        listing.devices.push_back({.line = shortLine(line)});
        described_.push_back({.highestPort = key.second});
        linkAt_.emplace_back();
    }
    auto& device = listing.devices[entry->second];
    auto& described = described_[entry->second];
    device.guid = device.guid != 0 ? device.guid : mention.guid;
    device.portGuid = device.portGuid != 0 ? device.portGuid : mention.portGuid;
    device.lid = device.lid != 0 ? device.lid : mention.lid;
    described.kind = described.kind ? described.kind : mention.kind;
    if (described.description.empty()) {
        described.description = trim(mention.description);
    }
    return entry->second;
}

void SubnetBuilder::rename(std::uint32_t device, std::string_view description) {
    if (!description.empty()) {
        described_[device].description = trim(description);
    }
}

bool SubnetBuilder::link(const Listing::Link& link) {
    const auto slotOf = [&](Listing::Port port) -> std::uint32_t& {
        auto& ports = linkAt_[port.device];
        ports.resize(std::max<std::size_t>(ports.size(), port.number + 1U));
        auto& highest = described_[port.device].highestPort;
        highest = std::max(highest, port.number);
        return ports[port.number];
    };
    if (const auto known = slotOf(link.port); known > 0) {
        const bool isFarEnd = listing.links[known - 1].peer == link.port && !isConfirmed_[known - 1];
        isConfirmed_[known - 1] = isConfirmed_[known - 1] || isFarEnd;
        return isFarEnd;
    }
    listing.links.push_back(link);
    isConfirmed_.push_back(!link.peer);
    for (const auto port : {link.port, link.peer.value_or(link.port)}) {
        slotOf(port) = static_cast<std::uint32_t>(listing.links.size());
    }
    return true;
}

bool SubnetBuilder::hasBothEnds(bool onlyOfTrunks) const {
    bool hasCable = false;
    for (std::size_t at = 0; at < listing.links.size(); ++at) {
        const auto& peer = listing.links[at].peer;
        hasCable = hasCable || peer;
        if (!isConfirmed_[at] && (!onlyOfTrunks || kindOf(peer->device) == Kind::networkSwitch)) {
            return false;
        }
    }
    return hasCable;
}

Kind SubnetBuilder::kindOf(std::uint32_t device) const {
    constexpr int mostPortsOfAdapter = 2;
    const auto& [kind, description, highestPort] = described_[device];
    if (kind) {
        return *kind;
    }
    if (describesAdapter(description)) {
        return Kind::adapter;
    }
    // A bare name may be either. iblinkinfo gives a switch lines of its own. In any other listing it is safer
    // to take a host for a switch than to blame a host that does not exist.
    const bool mayBeHost = listing.tool == Listing::Tool::iblinkinfo && highestPort <= mostPortsOfAdapter &&
                           !describesSwitch(description);
    return mayBeHost ? Kind::adapter : Kind::networkSwitch;
}

/// Switches that share a name have none.
void SubnetBuilder::nameSwitches() {
    std::unordered_map<TextId, std::size_t> uses;
    for (std::size_t at = 0; at < described_.size(); ++at) {
        if (auto& device = listing.devices[at]; device.subject.kind == Kind::networkSwitch) {
            device.description = file_->text(described_[at].description);
            device.subject.name = file_->text(switchNameIn(described_[at].description));
            ++uses[device.subject.name];
        }
    }
    for (auto& device : listing.devices) {
        auto& subject = device.subject;
        subject.name =
            subject.kind == Kind::networkSwitch && uses[subject.name] > 1 ? TextId::none : subject.name;
    }
}

/// Adapters of one host that share a name have none.
void SubnetBuilder::nameAdapters() {
    std::vector<std::tuple<Subject, std::uint8_t, std::size_t>> named;
    for (std::size_t at = 0; at < described_.size(); ++at) {
        auto& device = listing.devices[at];
        if (device.subject.kind == Kind::networkSwitch) {
            continue;
        }
        const auto& description = described_[at].description;
        if (const auto name = adapterNameIn(description);
            name.host.empty() || device.subject.kind == Kind::router) {
            device.description = file_->text(description);
        } else {
            device.subject = {Kind::adapter, file_->node(name.host), file_->text(name.adapter)};
            named.emplace_back(device.subject, described_[at].highestPort, at);
        }
    }
    std::ranges::sort(named);
    for (std::size_t at = 1; at < named.size(); ++at) {
        const auto& [subject, port, device] = named[at];
        if (const auto& [other, otherPort, otherDevice] = named[at - 1];
            subject == other && port == otherPort) {
            listing.devices[device].subject.name = listing.devices[otherDevice].subject.name = TextId::none;
        }
    }
}

void SubnetBuilder::warnOfNameless() const {
    std::size_t switches = 0;
    std::vector<std::uint64_t> adapters;
    std::vector<std::uint64_t> nameless;
    for (std::size_t at = 0; at < described_.size(); ++at) {
        const auto& device = listing.devices[at];
        switches += device.subject.kind == Kind::networkSwitch ? 1 : 0;
        if (device.subject.kind == Kind::adapter) {
            adapters.push_back(device.guid != 0 ? device.guid : at);
            // Each switch that can do SHARP has an adapter of its own.
            if (device.subject.node == noNode && !contains(described_[at].description, "Aggregation Node")) {
                nameless.push_back(adapters.back());
            }
        }
    }
    if (!nameless.empty()) {
        sortUnique(adapters);
        sortUnique(nameless);
        file_->warn(0,
                    "it has {} and {}; those that name no host ({}) are in no node. Run rdma-ndd on the "
                    "nodes, or add their ibstat",
                    counted(switches, "switch"), counted(adapters.size(), "adapter"), nameless.size());
    }
}

void SubnetBuilder::finish() {
    for (std::uint32_t at = 0; at < described_.size(); ++at) {
        listing.devices[at].subject.kind = kindOf(at);
    }
    nameSwitches();
    nameAdapters();
    if (listing.isDump()) {
        warnOfNameless();
    }
    // A part of a dump of ibnetdiscover still shows whole switches.
    if (listing.isWhole || listing.tool == Listing::Tool::ibnetdiscover) {
        placeHosts(*file_, listing);
    }
    file_->records.fabric.push_back(std::move(listing));
}

} // namespace faultline::ingest::fabric
