// Each tool knows a device in its own way: by its GUID, its description, its name in its node, or its LID.
#include "core/base/ranges.h"
#include "core/features/fabric/join_steps.h"

#include <fmt/format.h>

#include <unordered_map>

namespace faultline::fabric {
namespace {

constexpr DeviceAt unresolved = UINT32_MAX;

class Identifier {
public:
    using Mention = FabricListing::Device;

    explicit Identifier(Fabric& fabric)
        : fabric_(&fabric), snapshot_(fabric.snapshot.get()), adaptersOfNode_(snapshot_->nodeCount()) {}

    /// For a mention that says where its device belongs. They must come in order of time.
    DeviceAt place(const Mention& mention, Sight sight) {
        const bool isSwitch = mention.subject.kind == Subject::Kind::networkSwitch;
        const auto known = isSwitch ? findSwitch(mention, sight) : findAdapter(mention);
        const auto at = known ? *known : add(mention, sight);
        update(at, mention, sight);
        return at;
    }

    /// For any other mention, once all of those have been placed.
    DeviceAt resolve(const Mention& mention, Sight sight) {
        const auto& subject = mention.subject;
        auto known = byGuid(mention);
        const bool hasGuid = mention.guid != 0 || mention.portGuid != 0;
        if (!known && subject.kind == Subject::Kind::networkSwitch && subject.name != TextId::none) {
            known = findSwitch(mention, sight);
        }
        if (!known && !hasGuid && mention.lid != 0) {
            known = fabric_->deviceOfLid(mention.lid, fabric_->listings[sight.listing].when.time,
                                         std::span(&subject.node, 1));
        } else if (!known && !hasGuid && subject.node != noNode &&
                   adaptersOfNode_[indexOf(subject.node)].size() == 1) {
            known = adaptersOfNode_[indexOf(subject.node)][0];
        }
        if (!known && !hasGuid) {
            // Without a node, only one source can be known to speak of one adapter.
            const auto source =
                subject.node == noNode && mention.lid == 0 ? fabric_->evidenceOf(sight).source : SourceId();
            const auto [entry, isNew] = byMention_.try_emplace({subject, mention.lid, source});
            return entry->second = isNew ? add(mention, sight) : entry->second;
        }
        const auto at = known ? *known : add(mention, sight);
        if (hasGuid) {
            update(at, mention, sight);
        }
        return at;
    }

private:
    std::optional<DeviceAt> byGuid(const Mention& mention) const {
        for (const auto guid : {mention.guid, mention.portGuid}) {
            if (const auto found = guid != 0 ? byGuid_.find(guid) : byGuid_.end(); found != byGuid_.end()) {
                return found->second;
            }
        }
        return std::nullopt;
    }

    /// A switch with a new GUID and an old name has replaced the old one. At the same moment, it is another
    /// subnet's.
    std::optional<DeviceAt> findSwitch(const Mention& mention, Sight sight) const {
        if (const auto known = byGuid(mention)) {
            return known;
        }
        const auto named = switchesByName_.find(mention.subject.name);
        if (named == switchesByName_.end()) {
            return std::nullopt;
        }
        const auto& old = fabric_->devices[named->second];
        const auto then = fabric_->whenOf(old.seen);
        const auto now = fabric_->whenOf(sight);
        const bool isLater =
            isAfter(now, then) && (!now.time || !then.time || *now.time - *then.time > std::chrono::hours(1));
        return isLater || old.guid == 0 || (mention.guid == 0 && mention.portGuid == 0)
                   ? std::optional(named->second)
                   : std::nullopt;
    }

    std::optional<DeviceAt> findAdapter(const Mention& mention) const {
        const auto node = mention.subject.node;
        if (const auto known = byGuid(mention); known && fabric_->devices[*known].node == node) {
            return known;
        }
        const auto& name = snapshot_->text(mention.subject.name);
        std::optional<DeviceAt> alike;
        for (const auto at : name.empty() ? std::span<const DeviceAt>() : adaptersOfNode_[indexOf(node)]) {
            const auto& device = fabric_->devices[at];
            if (device.name == name) {
                return at;
            }
            if (name.starts_with('H') != device.name.starts_with('H') &&
                deviceNameOf(device.name) == deviceNameOf(name)) {
                // Two GUIDs under two spellings are two adapters, which are numbered in another way.
                alike = device.guid == 0 || (mention.guid == 0 && mention.portGuid == 0) ? std::optional(at)
                                                                                         : alike;
            }
        }
        return alike;
    }

    DeviceAt add(const Mention& mention, Sight sight) {
        const auto at = static_cast<DeviceAt>(fabric_->devices.size());
        const auto& [kind, node, name] = mention.subject;
        const auto guid = mention.guid != 0 ? mention.guid : mention.portGuid;
        const auto byNumber =
            mention.lid != 0 ? fmt::format("LID {}", mention.lid) : std::string(termOf(kind).key);
        const auto otherwise = guid != 0 ? idOfDevice(kind, guid) : byNumber;
        fabric_->devices.push_back({.kind = kind,
                                    .node = node,
                                    .name = name != TextId::none ? snapshot_->text(name) : otherwise,
                                    .description = snapshot_->text(mention.description),
                                    .hasOwnName = name != TextId::none,
                                    .seen = sight});
        if (node != noNode && (name != TextId::none || guid != 0)) {
            adaptersOfNode_[indexOf(node)].push_back(at);
        }
        cardRuns_.emplace_back();
        return at;
    }

    void update(DeviceAt at, const Mention& mention, Sight sight) {
        auto& device = fabric_->devices[at];
        const auto& listed = fabric_->listings[sight.listing];
        const auto& name = snapshot_->text(mention.subject.name);
        // "mlx5_5" is what the node's own tools and logs say, where a description may say "HCA-6".
        if (!name.empty() && device.kind == mention.subject.kind && name != device.name &&
            (device.isSwitch() ? listed.listing->isDump()
                               : !device.hasOwnName || !name.starts_with("HCA-"))) {
            device.name = name;
            device.description = snapshot_->text(mention.description);
            device.hasOwnName = true;
        }
        if (device.isSwitch() && !name.empty()) {
            switchesByName_[mention.subject.name] = at;
        }
        for (const auto guid : {mention.portGuid, mention.guid}) {
            if (guid != 0) {
                byGuid_[guid] = at;
            }
        }
        const auto fallback = device.guid != 0 ? device.guid : mention.portGuid;
        device.guid = mention.guid != 0 ? mention.guid : fallback;
        device.isDumped = device.isDumped || listed.listing->isDump();
        device.seen = sight.listing > device.seen.listing ? sight : device.seen;
        noteLid(at, mention.lid, listed.when.time);
        if (device.node != noNode && mention.guid != 0) {
            noteCard(at, mention.guid, sight);
        }
    }

    void noteLid(DeviceAt at, std::uint16_t lid, std::optional<Time> time) {
        // ibstat prints 65535 for a port that has none.
        if (lid == 0 || lid == UINT16_MAX) {
            return;
        }
        auto& uses = fabric_->lids[lid];
        const auto known = std::ranges::find(uses, at, &Fabric::LidUse::device);
        auto& use = known != uses.end() ? *known : uses.emplace_back(Fabric::LidUse{at, {}});
        if (time) {
            widen(use.period, {*time, *time});
        }
    }

    void noteCard(DeviceAt at, std::uint64_t guid, Sight sight) {
        auto& run = cardRuns_[at];
        if (!run || fabric_->cards[*run].guid != guid) {
            run = fabric_->cards.size();
            fabric_->cards.push_back({at, guid, sight, sight});
        }
        auto& [device, card, first, last] = fabric_->cards[*run];
        first = sight.listing < first.listing ? sight : first;
        last = sight.listing > last.listing ? sight : last;
    }

    Fabric* fabric_;
    const Snapshot* snapshot_;
    std::unordered_map<std::uint64_t, DeviceAt> byGuid_;
    std::unordered_map<TextId, DeviceAt> switchesByName_;
    std::vector<std::vector<DeviceAt>> adaptersOfNode_;
    std::map<std::tuple<Subject, std::uint16_t, SourceId>, DeviceAt> byMention_;
    /// By device, its latest entry in Fabric::cards.
    std::vector<std::optional<std::size_t>> cardRuns_;
};

bool saysWhereItBelongs(const FabricListing& listing, const FabricListing::Device& device) {
    const bool hasGuid = device.guid != 0 || device.portGuid != 0;
    // Outside a dump, what seems a switch may be a host with a bare name.
    return device.subject.kind == Subject::Kind::networkSwitch
               ? listing.isDump() && hasGuid
               : device.subject.node != noNode && (device.subject.name != TextId::none || hasGuid);
}

} // namespace

DeviceMap identifyDevices(Fabric& fabric) {
    Identifier identifier(fabric);
    auto map = mapped(fabric.listings,
                      [](const auto& each) { return std::vector(each.listing->devices.size(), unresolved); });
    const auto forEachUnresolved = [&](auto identify) {
        for (std::uint32_t at = 0; at < map.size(); ++at) {
            const auto& listing = *fabric.listings[at].listing;
            for (std::size_t own = 0; own < map[at].size(); ++own) {
                if (const auto& device = listing.devices[own]; map[at][own] == unresolved) {
                    map[at][own] = identify(listing, device, Sight{at, device.line});
                }
            }
        }
    };
    forEachUnresolved([&](const auto& listing, const auto& device, Sight sight) {
        return saysWhereItBelongs(listing, device) ? identifier.place(device, sight) : unresolved;
    });
    forEachUnresolved([&](const auto&, const auto& device, Sight sight) {
        return device.guid != 0 || device.portGuid != 0 ? identifier.resolve(device, sight) : unresolved;
    });
    forEachUnresolved(
        [&](const auto&, const auto& device, Sight sight) { return identifier.resolve(device, sight); });
    return map;
}

} // namespace faultline::fabric
