#include "core/features/failures/detect_steps.h"

#include <map>
#include <set>

namespace faultline::failures {
namespace {

using namespace std::chrono_literals;

/// How far apart the failures that one file system causes may lie.
constexpr Duration cascadeSpread = 15min;

/// The outage that the named node had just begun when the client's line was written, at `said`.
std::optional<OutageAt> outageNamed(const Outages& outages, std::span<const OutageAt> ofNamedNode,
                                    const Outage& client, Time said) {
    for (const auto at : ofNamedNode) {
        const auto& server = outages.all[at];
        // A record gives the time when the failure was noticed, and the clients may have noticed sooner.
        const auto earliest = server.start - (server.pause != nullptr ? 0min : 5min);
        const auto back = server.end.value_or(server.downBy + 6h) + cascadeSpread;
        const auto* event = outages.eventOf(server);
        if (earliest <= said && earliest < client.start && said <= std::min(back, server.downBy + 6h) &&
            (event == nullptr || event->kind != SharedEvent::Kind::site)) {
            return at;
        }
    }
    return std::nullopt;
}

/// Whether an outage can be part of a cascade. One with a hardware fault of its own cannot.
bool mayBeClient(const Outage& outage) {
    return outage.pause != nullptr && isUnexplained(outage) && !outage.pause->lastLines.hardwareFault;
}

/// Adds the nodes that failed with the clients and logged the same errors, but did not name the server.
void addLookalikes(const Outages& outages, std::vector<OutageAt>& clients,
                   const std::map<OutageAt, OutageAt>& serverOf, OutageAt origin) {
    std::map<TemplateId, std::size_t> nodesWith;
    for (const auto at : clients) {
        std::ranges::for_each(outages.all[at].pause->lastLines.precursors,
                              [&](TemplateId precursor) { ++nodesWith[precursor]; });
    }
    const auto named = clients.size();
    const auto until = outages.all[clients.back()].start + cascadeSpread;
    for (auto at = origin + 1; at < outages.all.size() && outages.all[at].start <= until; ++at) {
        const auto& outage = outages.all[at];
        if (mayBeClient(outage) && !serverOf.contains(at) &&
            std::ranges::any_of(outage.pause->lastLines.precursors,
                                [&](TemplateId precursor) { return nodesWith[precursor] * 2 > named; })) {
            clients.push_back(at);
        }
    }
}

void findNamedServers(Outages& outages) {
    const auto ofNode = outagesOfEachNode(outages);
    std::map<OutageAt, OutageAt> serverOf;
    std::map<OutageAt, std::vector<OutageAt>> clientsOf;
    for (OutageAt at = 0; at < outages.all.size(); ++at) {
        auto& client = outages.all[at];
        if (!mayBeClient(client) || clientsOf.contains(at)) {
            continue;
        }
        for (const auto& [node, row] : client.pause->mentions) {
            if (const auto server = outageNamed(outages, ofNode[indexOf(node)], client,
                                                outages.activity->log->clockTime(row))) {
                // A client of a client belongs to the first failure's cascade.
                const auto origin = serverOf.contains(*server) ? serverOf[*server] : *server;
                clientsOf[serverOf[at] = origin].push_back(at);
                client.serverMention = row;
                break;
            }
        }
    }
    for (auto& [origin, clients] : clientsOf) {
        addLookalikes(outages, clients, serverOf, origin);
        clients.push_back(origin);
        addEvent(outages, {.kind = SharedEvent::Kind::cascade, .outages = clients, .origin = origin},
                 OutageClass::external);
    }
}

/// Finds failures after file system errors. The server may be named only by address, or log elsewhere.
void findFileSystemFailures(Outages& outages) {
    constexpr std::size_t leastClients = 3;
    for (const std::string_view component : {"lustre", "nfs"}) {
        std::vector<std::vector<OutageAt>> runs;
        for (OutageAt at = 0; at < outages.all.size(); ++at) {
            const auto& outage = outages.all[at];
            const auto* signature =
                outage.telling ? outages.activity->log->kind(*outage.telling).signature : nullptr;
            if (signature != nullptr && signature->component == component && isUnexplained(outage)) {
                if (runs.empty() || outage.start - outages.all[runs.back().back()].start > cascadeSpread) {
                    runs.emplace_back();
                }
                runs.back().push_back(at);
            }
        }
        for (auto& run : runs) {
            std::set<NodeId> nodes;
            std::ranges::for_each(run, [&](OutageAt at) { nodes.insert(outages.all[at].node); });
            if (nodes.size() >= leastClients) {
                addEvent(outages, {SharedEvent::Kind::fileSystem, std::move(run)}, OutageClass::external);
            }
        }
    }
}

} // namespace

void findCascades(Outages& outages) {
    findNamedServers(outages);
    findFileSystemFailures(outages);
}

} // namespace faultline::failures
