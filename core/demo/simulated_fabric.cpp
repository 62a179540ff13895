#include "core/demo/simulated_fabric.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

namespace faultline::demo {
namespace {

bool isAdapter(std::string_view device) {
    return contains(device, " ");
}

} // namespace

void SimulatedFabric::connect(const std::string& lower, const std::string& upper) {
    const auto plug = [&](const std::string& device) {
        return End{device, ++devices_.try_emplace(device, Known{devices_.size() + 1}).first->second.ports};
    };
    cables.push_back({plug(lower), plug(upper)});
}

void SimulatedFabric::addGroup(std::span<const std::string> hosts, int rails,
                               std::span<const std::string> spines) {
    for (int rail = 0; rail < rails; ++rail) {
        const auto leaf = fmt::format("leaf{}", ++leaves_);
        for (const auto& host : hosts) {
            connect(fmt::format("{} mlx5_{}", host, rail), leaf);
        }
        for (const auto& spine : spines) {
            connect(leaf, spine);
        }
    }
}

SimulatedFabric::Cable& SimulatedFabric::cableAt(std::string_view device, int port) {
    for (auto& cable : cables) {
        if ((cable.lower.device == device && cable.lower.port == port) ||
            (cable.upper.device == device && cable.upper.port == port)) {
            return cable;
        }
    }
    fail("no cable is in port {} of {}", port, device);
}

std::uint64_t& SimulatedFabric::count(std::string_view device, int port, const std::string& counter) {
    auto& cable = cableAt(device, port);
    return (cable.lower.device == device ? cable.lower : cable.upper).counts[counter];
}

auto SimulatedFabric::ends() const
    -> std::map<std::string_view, std::vector<std::pair<const End*, const Cable*>>> {
    decltype(ends()) all;
    for (const auto& cable : cables) {
        all[cable.lower.device].emplace_back(&cable.lower, &cable);
        all[cable.upper.device].emplace_back(&cable.upper, &cable);
    }
    return all;
}

std::uint64_t SimulatedFabric::guidOf(const std::string& device) const {
    // The prefix is one for local use, which no maker has.
    return 0x0200000300000000U + (lidOf(device) * 16);
}

std::string SimulatedFabric::idOf(const std::string& device) const {
    return fmt::format("\"{}-{:016x}\"", isAdapter(device) ? 'H' : 'S', guidOf(device));
}

std::string SimulatedFabric::ibnetdiscover(std::string_view stamp) const {
    // A subnet has 49,151 LIDs.
    const auto lid = [&](const std::string& device) { return ((lidOf(device) - 1) % 0xbfff) + 1; };
    const auto port = [&](const End& end) {
        return fmt::format("[{}]", end.port) +
               (isAdapter(end.device) ? fmt::format("({:x}) ", guidOf(end.device)) : "");
    };
    std::string switches = fmt::format("#\n# Topology file: generated on {}\n#\n", stamp);
    std::string adapters;
    for (const auto& [name, own] : ends()) {
        const auto& device = own[0].first->device;
        auto& text = isAdapter(name) ? adapters : switches;
        text += fmt::format("\nvendid=0x2c9\ndevid={:#x}\nsysimgguid={:#x}\n",
                            isAdapter(name) ? 0x1021 : 0xd2f2, guidOf(device));
        text += isAdapter(name)
                    ? fmt::format("caguid={:#x}\nCa\t1 {}\t\t# \"{}\"\n", guidOf(device), idOf(device), name)
                    : fmt::format("switchguid={0:#x}({0:x})\nSwitch\t{1} {2}\t\t# \"{3}\" enhanced port 0 "
                                  "lid {4} lmc 0\n",
                                  guidOf(device), std::max(64, devices_.at(device).ports), idOf(device), name,
                                  lid(device));
        for (const auto& [end, cable] : own) {
            const auto& peer = end == &cable->lower ? cable->upper : cable->lower;
            text += fmt::format("{}\t{}{}\t\t# {}\"{}\" lid {} {}\n", port(*end), idOf(peer.device),
                                port(peer), isAdapter(name) ? fmt::format("lid {} lmc 0 ", lid(device)) : "",
                                peer.device, lid(peer.device), cable->rate);
        }
    }
    return switches + adapters;
}

std::string SimulatedFabric::ibqueryerrors() const {
    std::string text;
    std::size_t badDevices = 0;
    std::size_t badPorts = 0;
    const auto all = ends();
    for (const auto& [name, own] : all) {
        const auto guid = guidOf(own[0].first->device);
        std::string rows;
        for (const auto& [end, cable] : own) {
            std::string counts;
            for (const auto& [counter, value] : end->counts) {
                counts += value > 0 ? fmt::format(" [{} == {}]", counter, value) : "";
            }
            if (!counts.empty()) {
                rows += fmt::format("   GUID {:#x} port {}:{}\n", guid, end->port, counts);
                ++badPorts;
            }
        }
        if (!rows.empty()) {
            text += fmt::format("Errors for {}\"{}\"\n{}", isAdapter(name) ? "" : fmt::format("{:#x} ", guid),
                                name, rows);
            ++badDevices;
        }
    }
    return text + fmt::format("\n## Summary: {} nodes checked, {} bad nodes found\n"
                              "##          {} ports checked, {} ports have errors beyond threshold\n"
                              "## Thresholds: \n## Suppressed:\n",
                              all.size(), badDevices, cables.size() * 2, badPorts);
}

} // namespace faultline::demo
