// ibnetdiscover's dump of an InfiniBand fabric: each switch and adapter, and what its ports are cabled to.
#include "core/base/text.h"
#include "core/ingest/formats/registry.h"
#include "core/ingest/switch_tree.h"

#include <re2/re2.h>

#include <algorithm>
#include <set>
#include <tuple>

namespace faultline::ingest {
namespace ibnetdiscover {
namespace {

using Names = std::set<std::string>;

struct Device {
    std::string description;
    LineNumber line = 0;
    Names peers;
};
/// By their ids, which are "S-" for a switch or "H-" for an adapter, and the GUID.
using Fabric = std::map<std::string, Device>;

/// A device's id, and the number of one of its ports.
using Port = std::pair<std::string, int>;

/// A port's line. A whole dump has one for each end of a cable.
struct PortLine {
    Port port;
    Port peer;
    std::string width;
    std::string speed;
    std::optional<Time> seen;
    LineNumber line = 0;
};

bool isSwitch(std::string_view id) {
    return id.starts_with('S');
}

bool detect(const Sample& sample) {
    static const RE2 device(R"((?m)^(?:Switch|Ca|Hca)\s+\d+\s+"[SH]-[0-9a-fA-F]{16}")");
    return RE2::PartialMatch(sample.text(), device);
}

Fabric readFabric(Parse& file, std::vector<PortLine>& ports) {
    static const RE2 device(R"re(^\w+\s+\d+\s+"([SHR]-\w+)"(?:\s*#\s*"([^"]*)")?)re");
    static const RE2 port(R"re(^\[(\d+)\][^"]*"([SHR]-\w+)"\[(\d+)\](?:[^"]*"([^"]*)")?)re");
    // An unknown width is printed as "??", and an unknown speed as "???".
    static const RE2 rate(R"(" lid \d+ (?:(\d+x)|\?\?)([A-Z]DR(?:10)?)?)");
    constexpr std::string_view heading = "# Topology file: generated on ";
    auto seen = file.source().date;
    Fabric fabric;
    std::string current;
    std::string id;
    std::string description;
    while (const auto line = file.lines().next()) {
        const auto text = trim(line->text);
        if (RE2::PartialMatch(text, device, &id, &description)) {
            current = id;
            // --node-name-map renames an adapter only on its switch's line.
            if (isSwitch(id) || fabric[id].description.empty()) {
                fabric[id].description = description;
            }
            fabric[id].line = line->number;
        } else if (int own = 0, other = 0;
                   !current.empty() && RE2::PartialMatch(text, port, &own, &id, &other, &description)) {
            ports.push_back(
                {.port = {current, own}, .peer = {id, other}, .seen = seen, .line = line->number});
            RE2::PartialMatch(text, rate, &ports.back().width, &ports.back().speed);
            fabric[current].peers.insert(id);
            auto& peer = fabric[id];
            peer.peers.insert(current);
            if (peer.line == 0 || (!isSwitch(id) && !description.empty())) {
                peer.description = description;
            }
            peer.line = peer.line == 0 ? line->number : peer.line;
        } else if (text.starts_with('[')) {
            file.skip(line->number, "a port that names no peer");
        } else if (text.starts_with(heading)) {
            seen = parseTime(text.substr(heading.size()), file.options().timeContext());
            seen = seen ? seen : file.source().date;
        }
    }
    return fabric;
}

/// "gpu07" of "gpu07 mlx5_0". Empty for an adapter that still has its maker's description.
std::string hostOf(const std::string& description) {
    static const RE2 named(R"(([\w.-]+)(?: +(?:HCA-\d+|[a-z][\w.-]*\d\w*).*)?)");
    static const RE2 nobody(R"((?i)localhost.*|ubuntu|MT\d+|mellanox|nvidia|connectx.*|mlx\d.*|HCA-\d+)");
    std::string host;
    return RE2::FullMatch(trim(description), named, &host) && !RE2::FullMatch(host, nobody) ? host : "";
}

/// "leaf01" of "MF0;leaf01:MQM9700/U1". Switches that share a description go by their ids.
std::map<std::string, std::string> nameSwitches(const Fabric& fabric) {
    static const RE2 managed(R"((?:MF\d;)?([\w.-]+)(?::\w+/(?:U1|([\w/]+)))?)");
    std::map<std::string, std::string> names;
    std::map<std::string, std::size_t> uses;
    for (const auto& [id, device] : fabric) {
        std::string name;
        std::string board;
        if (isSwitch(id)) {
            RE2::FullMatch(device.description, managed, &name, &board);
            std::ranges::replace(board, '/', '-');
            ++uses[names[id] = board.empty() ? name : name.append("-").append(board)];
        }
    }
    for (auto& [id, name] : names) {
        name = name.empty() || uses[name] > 1 ? id : name;
    }
    return names;
}

/// A host with a nameless adapter shows on only some of its rails. It belongs with the hosts that show on
/// all.
void completeRails(std::map<std::string, Names>& leavesOfHost) {
    std::map<Names, std::size_t> hosts;
    for (const auto& [host, leaves] : leavesOfHost) {
        ++hosts[leaves];
    }
    std::map<Names, const Names*> completed;
    for (const auto& [leaves, count] : hosts) {
        const auto* best = &leaves;
        for (const auto& [wider, widerCount] : hosts) {
            if (wider.size() > best->size() && widerCount >= count && std::ranges::includes(wider, leaves)) {
                best = &wider;
            }
        }
        completed[leaves] = best;
    }
    for (auto& [host, leaves] : leavesOfHost) {
        leaves = *completed.at(leaves);
    }
}

/// A spine may have a management host or two; it is still above the switches that have more.
Names findLeaves(const Fabric& fabric, const Switches& byId) {
    Names leaves;
    for (const auto& [id, entry] : byId) {
        const auto fuller = std::ranges::count_if(fabric.at(id).peers, [&](const std::string& peer) {
            return isSwitch(peer) && byId.at(peer).nodes.size() > 2 * entry.nodes.size();
        });
        if (!entry.nodes.empty() && fuller < 2) {
            leaves.insert(id);
        }
    }
    return leaves;
}

/// Cables have no direction, so a switch's height is its distance from the leaves.
void hangSwitches(const Fabric& fabric, const std::map<std::string, std::string>& names, Switches& byId) {
    auto below = findLeaves(fabric, byId);
    for (auto reached = below; !below.empty();) {
        Names above;
        for (const auto& id : below) {
            for (const auto& peer : fabric.at(id).peers) {
                if (isSwitch(peer) && !reached.contains(peer)) {
                    byId[peer].children.push_back(names.at(id));
                    above.insert(peer);
                }
            }
        }
        reached.insert(above.begin(), above.end());
        below = std::move(above);
    }
}

/// By id. An adapter goes by what follows its host in its description, or by its id if that does not tell it
/// from the host's others. Only the hosts in `leavesOfHost` are nodes.
std::map<std::string, Subject> subjectsOf(Parse& file, const Fabric& fabric,
                                          const std::map<std::string, std::string>& switchNames,
                                          const std::map<std::string, Names>& leavesOfHost) {
    std::map<std::string, Subject> subjects;
    std::map<Subject, std::size_t> uses;
    for (const auto& [id, device] : fabric) {
        auto& subject = subjects[id] = {id.starts_with('R') ? Subject::router : Subject::adapter};
        if (isSwitch(id)) {
            subject = {Subject::networkSwitch, noNode, switchNames.at(id)};
        } else if (const auto host = hostOf(device.description); leavesOfHost.contains(host)) {
            subject.node = file.node(host);
            subject.name = trim(trim(device.description).substr(host.size()));
        }
        ++uses[subject];
    }
    for (auto& [id, subject] : subjects) {
        subject.name = subject.name.empty() || uses[subject] > 1 ? id : subject.name;
    }
    return subjects;
}

void addCables(Parse& file, const std::vector<PortLine>& ports,
               const std::map<std::string, Subject>& devices) {
    const auto subjectOf = [&](const Port& port) {
        auto subject = devices.at(port.first);
        subject.port = port.second;
        return subject;
    };
    std::set<std::tuple<Port, Port, std::optional<Time>>> cables;
    for (const auto& [port, peer, width, speed, seen, line] : ports) {
        // An adapter's id sorts before a switch's.
        if (const auto [a, b] = std::minmax(port, peer); cables.emplace(a, b, seen).second) {
            file.records.links.push_back({subjectOf(a), subjectOf(b), Link::cable, seen, file.at(line)});
            file.addAttribute({subjectOf(a), Attribute::width, width, seen, file.at(line)});
            file.addAttribute({subjectOf(a), Attribute::speed, speed, seen, file.at(line)});
        }
    }
}

void parse(Parse& file) {
    std::vector<PortLine> ports;
    const auto fabric = readFabric(file, ports);
    const auto names = nameSwitches(fabric);
    Switches byId;
    std::map<std::string, Names> leavesOfHost;
    std::size_t adapters = 0;
    std::size_t nameless = 0;
    for (const auto& [id, device] : fabric) {
        if (isSwitch(id)) {
            byId[id].line = device.line;
        } else if (id.starts_with('H')) {
            const auto host = hostOf(device.description);
            ++adapters;
            // Each switch that can do SHARP has an adapter of its own.
            nameless += host.empty() && !contains(device.description, "Aggregation Node") ? 1 : 0;
            for (const auto& peer : device.peers) {
                if (isSwitch(peer) && !host.empty()) {
                    leavesOfHost[host].insert(peer);
                }
            }
        }
    }
    const auto found = fmt::format("{} switches and {}", names.size(), counted(adapters, "adapter"));
    if (leavesOfHost.empty()) {
        file.refuse(
            0,
            fmt::format("it has {}, but no adapter on a switch names its host. Run rdma-ndd on the nodes, or "
                        "give ibnetdiscover a --node-name-map",
                        found));
    }
    if (nameless > 0) {
        file.warn(0, fmt::format("it has {}; those that name no host ({}) are left out", found, nameless));
    }
    completeRails(leavesOfHost);
    for (const auto& [host, leaves] : leavesOfHost) {
        for (const auto& leaf : leaves) {
            byId[leaf].nodes.push_back(host);
        }
    }
    hangSwitches(fabric, names, byId);
    Switches switches;
    for (auto& [id, entry] : byId) {
        switches[names.at(id)] = std::move(entry);
    }
    placeUnderSwitches(file, switches);
    addCables(file, ports, subjectsOf(file, fabric, names, leavesOfHost));
}

} // namespace
} // namespace ibnetdiscover

const Format ibnetdiscoverFormat{"ibnetdiscover", "ibnetdiscover's dump of a fabric", ibnetdiscover::detect,
                                 ibnetdiscover::parse};

} // namespace faultline::ingest
