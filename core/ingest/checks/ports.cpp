#include "core/ingest/checks/ports.h"

#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/port_checks.h"

#include <algorithm>
#include <bit>
#include <set>

namespace faultline::ingest::ports {
namespace {

using enum CheckResult::Outcome;
using Ports = std::vector<Port>;

constexpr const char* illness = "infiniband";
/// A port for each GPU of an HGX board.
constexpr std::size_t fullSet = 8;

double rateOf(const Port& port) {
    return port.isUp() ? port.rate.value_or(0) : 0;
}

double topRateOf(const Ports& ports) {
    return maxOf(ports, rateOf);
}

std::size_t countAt(const Ports& ports, double rate) {
    return countIf(ports, [&](const Port& port) { return port.isUp() && rateOf(port) == rate; });
}

/// A node's ports, split into those that carry the jobs' traffic and the rest.
struct Sorted {
    Ports fabric;
    Ports others;

    template <typename Predicate>
    void setAside(Predicate isOther) {
        Ports kept;
        std::ranges::for_each(fabric,
                              [&](const Port& port) { (isOther(port) ? others : kept).push_back(port); });
        fabric = std::move(kept);
    }
};

/// On HGX B200 and B300, four functions of one ConnectX-7 manage the NVSwitches, as InfiniBand at 100 Gb/s.
void setBridgeAside(Sorted& sorted) {
    constexpr double bridgeRate = 100;
    constexpr std::ptrdiff_t bridgePorts = 4;
    auto& ports = sorted.fabric;
    if (ports.size() < bridgePorts + fullSet - 1) {
        return;
    }
    const auto bridge = std::ranges::search_n(ports, bridgePorts, true, {}, [&](const Port& port) {
        return !port.isEthernet() && port.rate == bridgeRate &&
               (port.model.empty() || port.model == "MT4129");
    });
    const auto fastest = std::ranges::max(ports, {}, rateOf);
    const auto likeFastest = [&](const Port& port) { return port.isEthernet() == fastest.isEthernet(); };
    const std::size_t own = fastest.isEthernet() ? 0 : bridgePorts;
    if (!bridge.empty() && rateOf(fastest) > bridgeRate && countIf(ports, likeFastest) >= own + fullSet - 1) {
        sorted.others.insert(sorted.others.end(), bridge.begin(), bridge.end());
        ports.erase(bridge.begin(), bridge.end());
    }
}

/// Ethernet ports count as the fabric (RoCE) if there is no InfiniBand, or if they are more and as fast.
/// Those of another model than the fastest lead to the front-end network.
void setFrontEndAside(Sorted& sorted) {
    constexpr double leastBesideInfiniBand = 200;
    const auto all = sorted.fabric;
    const auto ethernet = filtered(all, &Port::isEthernet);
    if (ethernet.empty()) {
        return;
    }
    const auto fastest = std::ranges::max(ethernet, {}, rateOf);
    const auto top = rateOf(fastest);
    const auto atTop = countAt(ethernet, top);
    const auto native = all.size() - ethernet.size();
    const bool isRoce = native == 0 || (atTop > std::max(native, fullSet / 2) &&
                                        top >= std::max(leastBesideInfiniBand, topRateOf(all)));
    // With no model to compare, a slower port may be in the fabric only if the fastest are not a full set.
    const auto mayBeLike = [&](const Port& port) {
        return !port.model.empty() || rateOf(port) == top ||
               (!std::has_single_bit(atTop) && (!port.isUp() || countAt(ethernet, rateOf(port)) % 2 == 1));
    };
    sorted.setAside([&](const Port& port) {
        return port.isEthernet() ? !isRoce || port.model != fastest.model || !mayBeLike(port)
                                 : isRoce && atTop >= fullSet && !port.isUp();
    });
}

/// If a complete set of ports runs at full rate, the slower ports lead to storage. Those come in pairs.
void setStorageAside(Sorted& sorted) {
    const auto all = sorted.fabric;
    const auto top = topRateOf(all);
    const auto atTop = countAt(all, top);
    sorted.setAside([&](const Port& port) {
        return port.isUp() && rateOf(port) < top &&
               (atTop == fullSet || (atTop == fullSet - 1 && countAt(all, rateOf(port)) % 2 == 0));
    });
}

Sorted sortOut(Ports ports) {
    std::ranges::stable_sort(ports, naturalLess, &Port::adapter);
    Sorted sorted{std::move(ports)};
    // Azure's accelerated networking, which is all that is left in a VM that has lost its InfiniBand.
    sorted.setAside([](const Port& port) { return port.adapter.starts_with("mlx5_an"); });
    setBridgeAside(sorted);
    setFrontEndAside(sorted);
    setStorageAside(sorted);
    return sorted;
}

/// The second port of an adapter often has no cable.
bool isSpare(const Port& port, const Ports& fabric) {
    return equalsIgnoringCase(port.state, "Down") && countIf(fabric, [&](const Port& other) {
                                                         return other.isUp() && other.adapter == port.adapter;
                                                     }) > 0;
}

std::vector<std::pair<LineNumber, CheckResult>> complaintsOf(std::string_view tool, const Sorted& sorted) {
    const auto& fabric = sorted.fabric;
    std::vector<std::pair<LineNumber, CheckResult>> complaints;
    const auto tell = [&](const Port& port, CheckResult::Outcome outcome, const char* of,
                          std::string detail) {
        complaints.emplace_back(port.line, CheckResult{.tool = std::string(tool),
                                                       .check = std::string(portCheck),
                                                       .illness = of,
                                                       .outcome = outcome,
                                                       .fault = port.isUp() ? "slow_port" : "missing_port",
                                                       .part = Part::port(port.name()),
                                                       .detail = std::move(detail)});
    };
    for (const auto& port : fabric) {
        const auto full = maxOf(fabric, [&](const Port& other) {
            return other.model == port.model && other.linkLayer == port.linkLayer ? rateOf(other) : 0;
        });
        if (!port.isUp()) {
            tell(port, isSpare(port, fabric) ? noted : failed, illness,
                 fmt::format("{} ({}); {} of {} fabric ports remain{}", port.state, port.physicalState,
                             countIf(fabric, &Port::isUp), fabric.size(),
                             full > 0 ? fmt::format(" at {} Gb/s", full) : ""));
        } else if (rateOf(port) > 0 && rateOf(port) < full) {
            tell(port, failed, illness,
                 fmt::format("it runs at {} Gb/s, and its like at {}", rateOf(port), full));
        }
    }
    for (const auto& port : sorted.others) {
        if (!port.isUp()) {
            tell(port, noted, "network",
                 port.isEthernet() ? "an Ethernet port outside the fabric is down, and may have no cable"
                                   : fmt::format("an InfiniBand port outside the fabric is {}", port.state));
        }
    }
    return complaints;
}

/// "8 at 200 Gb/s and 1 at 40 Gb/s"
std::string ratesOf(const Ports& ports) {
    std::set<double, std::greater<>> rates;
    std::ranges::transform(ports, std::inserter(rates, rates.end()), rateOf);
    rates.erase(0);
    const auto groups =
        mapped(rates, [&](auto rate) { return fmt::format("{} at {} Gb/s", countAt(ports, rate), rate); });
    return join(groups, " and ");
}

std::string summaryOf(const Sorted& sorted) {
    const auto& [fabric, others] = sorted;
    auto text =
        fabric.empty()
            ? "it has no fabric port"
            : fmt::format("{} of {} {} ports are up", countIf(fabric, &Port::isUp), fabric.size(),
                          std::ranges::max(fabric, {}, rateOf).isEthernet() ? "Ethernet" : "InfiniBand");
    for (const auto& [lead, ports] : {std::pair(": ", &fabric), {"; outside the fabric, ", &others}}) {
        const auto rates = ratesOf(*ports);
        text += rates.empty() ? "" : lead + rates;
    }
    return text;
}

bool isLastWhole(const Ports& ports) {
    const auto& last = ports.back();
    // Tools older than RoCE, and so than mlx5, print no link layer for any port.
    const bool isOld =
        ports.front().linkLayer.empty() && (ports.size() > 1 || !last.adapter.starts_with("mlx5"));
    return !last.state.empty() && last.rate && (isOld || last.isEthernet() || last.linkLayer == "InfiniBand");
}

/// Drops a last port that lacks some of its lines, and returns its name. Empty if the listing is complete.
std::string takeCutEnd(Listing& listing) {
    auto& ports = listing.ports;
    if (ports.empty() || isLastWhole(ports)) {
        return listing.stopped ? "" : listing.awaited;
    }
    auto name = ports.back().name();
    ports.pop_back();
    return name;
}

} // namespace

bool Port::isUp() const {
    return equalsIgnoringCase(state, "Active");
}

void reportUnreadable(const Transcript& transcript, Listing& listing, LineNumber line,
                      std::string_view adapter) {
    listing.stopped = true;
    transcript.add(line, {.tool = std::string(listing.tool),
                          .check = "adapter",
                          .illness = illness,
                          .outcome = failed,
                          .fault = "missing_port",
                          .part = Part::port(adapter),
                          .detail = adapter.empty()
                                        ? "no adapter can be read"
                                        : fmt::format("the adapter cannot be read, and {} stopped there",
                                                      listing.tool)});
}

void report(const Transcript& transcript, Listing listing) {
    // The checks take quadratic time. A host with virtual functions has a few hundred ports.
    constexpr std::size_t mostPorts = 1024;
    if (listing.ports.size() > mostPorts) {
        transcript.file->refuse(listing.line, "it lists more than {} ports of one node", mostPorts);
    }
    const std::string tool(listing.tool);
    const auto end = listing.ports.empty() ? listing.line : listing.ports.back().line;
    const auto cut = takeCutEnd(listing);
    if (!cut.empty()) {
        transcript.file->skip(end, "the listing ends inside " + cut);
        transcript.add(end, {.tool = tool,
                             .check = "listing",
                             .illness = illness,
                             .outcome = incomplete,
                             .detail = "it ends inside " + cut});
    }
    if (listing.ports.empty()) {
        return;
    }
    std::set<std::string> models;
    std::ranges::transform(listing.ports, std::inserter(models, models.end()), &Port::model);
    const auto sorted = sortOut(std::move(listing.ports));
    auto complaints = complaintsOf(tool, sorted);
    const bool isSound =
        cut.empty() && !listing.stopped &&
        std::ranges::none_of(complaints, [](const auto& each) { return each.second.outcome == failed; });
    // A listing that is cut short gives no count, or the ports that it lacks would seem missing.
    const auto count =
        cut.empty() ? std::optional<double>(countIf(sorted.fabric, &Port::isUp)) : std::nullopt;
    transcript.add(listing.line, {.tool = tool,
                                  .check = std::string(portInventory),
                                  .illness = illness,
                                  .outcome = isSound ? passed : noted,
                                  .model = join(std::vector(models.begin(), models.end()), " "),
                                  .detail = summaryOf(sorted),
                                  .value = count});
    if (const auto top = topRateOf(sorted.fabric); top > 0 && count) {
        transcript.add(listing.line, {.tool = tool,
                                      .check = std::string(portRate),
                                      .illness = illness,
                                      .outcome = noted,
                                      .value = top});
    }
    for (auto& [line, complaint] : complaints) {
        transcript.add(line, std::move(complaint));
    }
}

} // namespace faultline::ingest::ports
