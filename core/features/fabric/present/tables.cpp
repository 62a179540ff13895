#include "core/base/ranges.h"
#include "core/features/fabric/present/describe.h"
#include "core/features/fabric/present/names.h"

#include <fmt/format.h>

namespace faultline::fabric {
namespace {

Value guidValue(std::uint64_t guid) {
    return guid == 0 ? Value() : Value(fmt::format("{:#018x}", guid));
}

Value phraseOrNull(Phrase text) {
    return text.empty() ? Value() : Value(std::move(text));
}

/// A node's name, or a switch's description. One that other switches have too tells nothing.
Value publicNameOf(const Fabric& fabric, const Device& device) {
    if (device.node != noNode) {
        return fabric.snapshot->host(device.node);
    }
    return device.isSwitch() && device.hasOwnName && !device.description.empty() ? Value(device.description)
                                                                                 : Value(device.name);
}

Value endValue(const Fabric& fabric, End end) {
    const auto& device = fabric.devices[end.device];
    Value::Record record = {{"name", publicNameOf(fabric, device)}, {"port", end.port}};
    if (device.kind == Subject::Kind::adapter) {
        record.reserve(3);
        record.emplace_back("adapter", device.name);
    }
    return record;
}

Value reasonsValue(std::span<const Reason> reasons, const Snapshot& snapshot,
                   std::string_view (*adviceFor)(const Reason&)) {
    return mapped<Value>(reasons, [&](const Reason& reason) {
        return Value::Record{{"action", termOf(reason.action)},
                             {"fault", termOf(reason.problem)},
                             {"text", reason.text},
                             {"remedy", needsWork(reason.action) ? Value(adviceFor(reason)) : Value()},
                             {"time", reason.when.time},
                             {"evidence", mapped<Value>(reason.evidence, [&](Evidence place) {
                                  return snapshot.cite(place);
                              })}};
    });
}

std::string problemsOf(std::span<const Reason> reasons) {
    std::string text;
    for (const auto& reason : reasons) {
        if (const auto label = termOf(reason.problem).label;
            needsWork(reason.action) && text.find(label) == std::string::npos) {
            text.append(text.empty() ? "" : ". ").append(label);
        }
    }
    return text;
}

} // namespace

Value::Record toValue(const DiagnosisPtr& diagnosis, const Shown& shown) {
    const auto& judgement = diagnosis->judgement;
    const auto& fabric = diagnosis->fabric();
    const auto& snapshot = diagnosis->snapshot();
    Value::Record record;
    record.emplace_back(
        "cables", mapped<Value>(shown.cables, [&](CableAt at) {
            const auto& cable = fabric.cables[at];
            return Value::Record{
                {"ends", mapped<Value>(cable.ends(), [&](End end) { return endValue(fabric, end); })},
                {"action", termOf(judgement.actionOfCable(at))},
                {"rate", textOrNull(cable.rate.label())},
                {"serial", textOrNull(cable.serial)},
                {"reasons", reasonsValue(judgement.reasonsOfCable(at), snapshot, adviceForCable)}};
        }));
    record.emplace_back("switches", mapped<Value>(shown.switches, [&](DeviceAt at) {
                            const auto& device = fabric.devices[at];
                            return Value::Record{{"name", publicNameOf(fabric, device)},
                                                 {"label", device.name},
                                                 {"guid", guidValue(device.guid)},
                                                 {"serial", textOrNull(device.serial)},
                                                 {"tier", device.tier > 0 ? Value(device.tier) : Value()},
                                                 {"cables", device.cables.size()},
                                                 {"action", termOf(judgement.actionOfSwitch(at))},
                                                 {"reasons", reasonsValue(judgement.reasonsOfSwitch(at),
                                                                          snapshot, adviceForSwitch)}};
                        }));
    record.emplace_back("adapters", countIf(fabric.devices, [](const Device& device) {
                            return device.kind == Subject::Kind::adapter && !device.cables.empty();
                        }));
    record.emplace_back("remarks", mapped<Value>(summaryOf(*diagnosis, shown).blocks, [](const auto& block) {
                            return std::get<Remark>(block).text;
                        }));
    return record;
}

Table cableTable(const DiagnosisPtr& diagnosis, std::vector<CableAt> cables) {
    const auto rows = std::make_shared<const std::vector<CableAt>>(std::move(cables));
    const auto of = [&](auto cell) {
        return [diagnosis, rows, cell](std::size_t row) -> Value {
            return cell(diagnosis->fabric(), diagnosis->fabric().cables[(*rows)[row]]);
        };
    };
    using F = const Fabric&;
    using C = const Cable&;
    constexpr auto people = Audience::people;
    constexpr auto programs = Audience::programs;
    return {
        "Cables",
        rows->size(),
        {{"action", "Action",
          [diagnosis, rows](std::size_t row) {
              return termOf(diagnosis->judgement.actionOfCable((*rows)[row]));
          }},
         {"from", "From", of([](F f, C c) { return nameOf(f, c.lower); }), 0, people},
         {"to", "To", of([](F f, C c) { return c.upper ? Value(nameOf(f, *c.upper)) : Value(); }), 0, people},
         {"rate", "Rate", of([](F, C c) { return textOrNull(c.rate.label()); }), 0, people},
         {"host", "",
          of([](F f, C c) { return f.nodeOf(c) == noNode ? Value() : Value(f.snapshot->host(f.nodeOf(c))); }),
          0, programs},
         {"name", "", of([](F f, C c) { return f.lowerOf(c).name; }), 0, programs},
         {"port", "", of([](F, C c) { return c.lower.port; }), 0, programs},
         {"peer", "",
          of([](F f, C c) { return c.upper ? Value(nameOf(f, f.devices[c.upper->device])) : Value(); }), 0,
          programs},
         {"peer_port", "", of([](F, C c) { return c.upper ? Value(c.upper->port) : Value(); }), 0, programs},
         {"width", "", of([](F, C c) { return textOrNull(c.rate.width()); }), 0, programs},
         {"speed", "", of([](F, C c) { return textOrNull(nameOf(c.rate.speed)); }), 0, programs},
         {"serial", "", of([](F, C c) { return textOrNull(c.serial); }), 0, programs},
         {.key = "reasons",
          .title = "Why",
          .cell =
              [diagnosis, rows](std::size_t row) {
                  return phraseOrNull(textOf(diagnosis->judgement.reasonsOfCable((*rows)[row])));
              },
          .look = Column::Look::stretched}},
        [diagnosis, rows](std::size_t row) {
            const auto node = diagnosis->fabric().nodeOf(diagnosis->fabric().cables[(*rows)[row]]);
            return node == noNode ? Ref() : Ref(node);
        }};
}

Table switchTable(const DiagnosisPtr& diagnosis, std::vector<DeviceAt> switches) {
    const auto rows = std::make_shared<const std::vector<DeviceAt>>(std::move(switches));
    const auto of = [&](auto cell) {
        return [diagnosis, rows, cell](std::size_t row) -> Value {
            return cell(diagnosis->fabric().devices[(*rows)[row]]);
        };
    };
    using D = const Device&;
    return {"Switches",
            rows->size(),
            {{"action", "Action",
              [diagnosis, rows](std::size_t row) {
                  return termOf(diagnosis->judgement.actionOfSwitch((*rows)[row]));
              }},
             {"switch", "Switch", of([](D d) { return d.name; })},
             {"tier", "Tier", of([](D d) { return d.tier > 0 ? Value(d.tier) : Value(); }), 0},
             {"cables", "Cables", of([](D d) { return d.cables.size(); }), 0},
             {"guid", "GUID", of([](D d) { return guidValue(d.guid); }), 0, Audience::programs},
             {.key = "reasons",
              .title = "Why",
              .cell =
                  [diagnosis, rows](std::size_t row) {
                      return phraseOrNull(textOf(diagnosis->judgement.reasonsOfSwitch((*rows)[row])));
                  },
              .look = Column::Look::stretched}}};
}

Table linkTable(const std::shared_ptr<const Snapshot>& snapshot) {
    using L = const FabricListing&;
    using K = const FabricListing::Link&;
    auto rows = std::make_shared<std::vector<std::pair<const FabricListing*, const FabricListing::Link*>>>();
    for (const auto& listing : snapshot->records().fabric) {
        for (const auto& link : listing.links) {
            if (link.peer) {
                rows->emplace_back(&listing, &link);
            }
        }
    }
    const auto of = [&](auto cell) {
        return [snapshot, rows, cell](std::size_t row) -> Value {
            return cell(*(*rows)[row].first, *(*rows)[row].second);
        };
    };
    const auto* own = snapshot.get();
    Table table{"",
                rows->size(),
                {{"kind", "", of([](L, K) { return "cable"; })},
                 {"width", "", of([](L, K k) { return textOrNull(k.rate.width()); })},
                 {"speed", "", of([](L, K k) { return textOrNull(nameOf(k.rate.speed)); })},
                 {"time_us", "", of([](L l, K) { return l.time ? Value(microsOf(*l.time)) : Value(); })},
                 {"source", "", of([own](L l, K) { return own->source(l.evidence.source).path; })},
                 {"line", "", of([](L, K k) { return k.line; })}}};
    for (const std::string side : {"a_", "b_"}) {
        // If only one end is an adapter, it is `a`.
        const auto portOf = [isFirst = side == "a_"](L l, K k) {
            const bool isTurned =
                l.devices[k.peer->device].subject.kind < l.devices[k.port.device].subject.kind;
            return isTurned == isFirst ? *k.peer : k.port;
        };
        const auto ofDevice = [&](auto cell) {
            return of([portOf, cell](L l, K k) { return cell(l.devices[portOf(l, k).device]); });
        };
        using D = const FabricListing::Device&;
        append(table.columns,
               std::vector<Column>{
                   {side + "kind", "", ofDevice([](D d) { return termOf(d.subject.kind); })},
                   {side + "host", "", ofDevice([own](D d) {
                        return d.subject.node == noNode ? Value() : Value(own->name(d.subject.node));
                    })},
                   {side + "name", "", ofDevice([own](D d) {
                        return d.subject.name != TextId::none
                                   ? own->text(d.subject.name)
                                   : idOfDevice(d.subject.kind, d.guid != 0 ? d.guid : d.portGuid);
                    })},
                   {side + "port", "", of([portOf](L l, K k) { return portOf(l, k).number; })}});
    }
    return table;
}

std::vector<WorkItem> workOf(const Judgement& judgement, const Shown& shown) {
    const auto& fabric = *judgement.fabric;
    const auto [cables, switches] = shown.withReasons(judgement);
    std::vector<WorkItem> items;
    for (const auto at : switches) {
        const auto& device = fabric.devices[at];
        if (const auto reasons = judgement.reasonsOfSwitch(at); needsWork(reasons[0].action)) {
            items.push_back({reasons[0].action,
                             noNode,
                             device.name,
                             {},
                             std::string(device.serial),
                             problemsOf(reasons),
                             std::string(adviceForSwitch(reasons[0])),
                             keyOfSwitch(fabric, at)});
        }
    }
    for (const auto at : cables) {
        const auto& cable = fabric.cables[at];
        const auto& device = fabric.lowerOf(cable);
        if (const auto reasons = judgement.reasonsOfCable(at); needsWork(reasons[0].action)) {
            const auto port =
                fmt::format("{}port {}", device.node != noNode ? device.name + " " : "", cable.lower.port);
            items.push_back(
                {reasons[0].action, device.node,
                 device.node != noNode ? Phrase(fabric.snapshot->host(device.node)) : Phrase(device.name),
                 cable.upper ? port + ", to " + nameOf(fabric, *cable.upper) : Phrase(port),
                 std::string(cable.serial), problemsOf(reasons), std::string(adviceForCable(reasons[0])),
                 keyOfCable(fabric, at)});
        }
    }
    return items;
}

} // namespace faultline::fabric
