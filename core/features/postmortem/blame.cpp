#include "core/features/postmortem/blame.h"

#include "core/base/error.h"
#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/cluster/output_line.h"
#include "core/features/postmortem/stall.h"

#include <fmt/format.h>

#include <set>

namespace faultline::postmortem {
namespace {

using Blame = Pattern::Blame;

std::vector<const Event*> causesOf(const Diagnosis& diagnosis, const Attempt& attempt) {
    return mapped(indexesWhere(attempt.events.size(),
                               [&](std::size_t at) { return diagnosis.standings[at] == Standing::cause; }),
                  [&](std::size_t at) { return &attempt.events[at]; });
}

std::vector<NodeId> namedNodes(const Diagnosis& diagnosis, const Attempt& attempt, const Snapshot& snapshot) {
    std::vector<NodeId> nodes;
    for (const auto& event : attempt.events) {
        if (event.pattern != diagnosis.root->pattern || event.said().hosts.empty()) {
            continue;
        }
        try {
            append(nodes, mappedIfPresent(expandHostlist(event.said().hosts), [&](const auto& host) {
                       return snapshot.findNode(nodeNameOf(host));
                   }));
        } catch (const Error&) {
            // A list that was cut short names no node for certain.
            continue;
        }
    }
    sortUnique(nodes);
    return nodes;
}

void accuse(Diagnosis& diagnosis, std::string_view reason) {
    const auto& fault = diagnosis.root->pattern->fault;
    for (const auto node : diagnosis.origins) {
        // A node that only follows from a rank's number is tested before it is drained.
        diagnosis.blamed.push_back({node,
                                    diagnosis.areOriginsInferred || fault.empty() ? "job_suspect" : fault,
                                    std::string(reason)});
    }
}

void tellOfSharedError(Diagnosis& diagnosis, const Attempt& attempt) {
    diagnosis.notes.emplace_back(fmt::format(
        "It arose on {} of {}, so the cause is something that they share.", diagnosis.origins.size(),
        counted(std::max(attempt.nodes.size(), diagnosis.origins.size()), "node")));
}

/// One failed connection: who reported it, and its far end by name if its node is not known.
using Connection = std::tuple<NodeId, NodeId, std::string_view>;

/// UCX names the far end "rlid 77" or "dlid=77".
std::optional<std::uint16_t> lidIn(std::string_view peer) {
    const auto lid = peer.find("lid") == 1 && peer.size() > 5 ? parseInteger(peer.substr(5)) : std::nullopt;
    return lid > 0 && lid <= UINT16_MAX ? std::optional(static_cast<std::uint16_t>(*lid)) : std::nullopt;
}

NodeId nodeOfLid(std::uint16_t lid, Diagnosis& diagnosis, const Attempt& attempt,
                 const fabric::Fabric& fabric) {
    constexpr std::size_t mostTold = 3;
    const auto time = attempt.period ? std::optional(attempt.period->end) : std::nullopt;
    const auto at = fabric.deviceOfLid(lid, time, attempt.nodes);
    const auto node = at ? fabric.devices[*at].node : noNode;
    // A LID that leads out of the job has been given to another port since, or is of another subnet.
    if (node == noNode || (attempt.record != nullptr && !attempt.nodes.empty() &&
                           std::ranges::count(attempt.nodes, node) == 0)) {
        return noNode;
    }
    if (countIf(diagnosis.notes, [](const Phrase& note) { return note.text().starts_with("LID "); }) <
        mostTold) {
        diagnosis.notes.push_back(fmt::format("LID {} is {} of ", lid, fabric.devices[*at].name) +
                                  Phrase(fabric.snapshot->host(node)) + ".");
    }
    return node;
}

std::map<Connection, std::size_t> connectionsOf(Diagnosis& diagnosis, const JobOutput& job,
                                                const Attempt& attempt, const fabric::Fabric& fabric) {
    std::map<Connection, std::size_t> connections;
    std::map<std::string_view, NodeId> nodes = {{"", noNode}};
    for (const auto* event : causesOf(diagnosis, attempt)) {
        const std::string_view peer = event->said().peer;
        if (!nodes.contains(peer)) {
            const auto named = nodeAt(peer, job, *fabric.snapshot);
            const auto lid = named == noNode ? lidIn(peer) : std::nullopt;
            nodes[peer] = lid ? nodeOfLid(*lid, diagnosis, attempt, fabric) : named;
        }
        const auto node = nodes[peer];
        ++connections[{event->isNodeInferred ? noNode : event->node, node, node == noNode ? peer : ""}];
    }
    return connections;
}

void blameCommonEnd(Diagnosis& diagnosis, const std::map<Connection, std::size_t>& connections) {
    std::map<NodeId, std::set<std::pair<NodeId, std::string_view>>> partners;
    std::map<NodeId, std::size_t> errorsAt;
    std::map<std::string_view, std::size_t> errorsAtUnknown;
    std::size_t errors = 0;
    for (const auto& [connection, count] : connections) {
        const auto& [reporter, peer, address] = connection;
        errors += count;
        errorsAt[reporter] += count;
        errorsAt[peer] += peer == reporter ? 0 : count;
        errorsAtUnknown[address] += count;
        partners[peer].emplace(reporter, "");
        // A node has a LID for each of its ports, so several LIDs may be one peer.
        partners[reporter].emplace(peer, lidIn(address) ? "" : address);
    }
    errorsAt.erase(noNode);
    diagnosis.ends = mapped(errorsAt, [](const auto& entry) { return entry.first; });
    errorsAtUnknown.erase("");
    const auto isCommonEnd = [&](const auto& entry) {
        auto others = partners[entry.first];
        others.erase({noNode, ""});
        return others.size() >= 2 && entry.second * 5 >= errors * 4;
    };
    const auto ends = filtered(errorsAt, isCommonEnd);
    const auto unknown =
        std::ranges::max_element(errorsAtUnknown, {}, [](const auto& entry) { return entry.second; });
    if (ends.size() == 1) {
        diagnosis.blamed.push_back({ends[0].first, "job_transport",
                                    fmt::format("is at one end of {} of the {} that failed", ends[0].second,
                                                counted(errors, "connection"))});
    } else if (unknown != errorsAtUnknown.end() && unknown->second * 2 > errors) {
        const auto lid = lidIn(unknown->first);
        diagnosis.notes.emplace_back(
            fmt::format("{} of the {} that failed led to {}, which no file ties to "
                        "a node. The nodes that reported it are witnesses.",
                        unknown->second, counted(errors, "connection"),
                        lid ? fmt::format("LID {}", *lid) : std::string(unknown->first)));
    } else {
        diagnosis.notes.emplace_back("A failed connection accuses both its ends and all that lies between, "
                                     "and no node is common to several.");
    }
}

} // namespace

void blameNodes(Diagnosis& diagnosis, const JobOutput& job, const Attempt& attempt,
                const fabric::Fabric& fabric) {
    const auto& snapshot = *fabric.snapshot;
    const auto* root = diagnosis.root;
    if (root == nullptr || diagnosis.cause != root->pattern->cause) {
        return;
    }
    if (root->role() == Role::transport) {
        blameCommonEnd(diagnosis, connectionsOf(diagnosis, job, attempt, fabric));
        return;
    }
    const auto& pattern = *root->pattern;
    if (root->role() == Role::echo) {
        diagnosis.origins = namedNodes(diagnosis, attempt, snapshot);
        diagnosis.watched = mapped(diagnosis.origins, [](NodeId node) {
            return Accused{node, "job_silent_rank", "stopped answering the launcher"};
        });
        return;
    }
    if (pattern.blame == Blame::named) {
        diagnosis.origins = namedNodes(diagnosis, attempt, snapshot);
    } else if (diagnosis.origins.empty() && attempt.nodes.size() == 1 && attempt.record != nullptr &&
               diagnosis.cause != DeathCause::hang) {
        // A hang's origin is the node that was waited for. A pod may wait for one that the case lacks.
        diagnosis.origins = attempt.nodes;
    }
    const auto hit = diagnosis.origins.size();
    const auto all = std::max(attempt.nodes.size(), hit);
    const bool isOnFew = hit > 0 && all > 1 && hit <= std::max<std::size_t>(1, all / 4);
    const bool isOnMost = hit > 1 && hit * 2 > all;
    if (pattern.everywhere && (pattern.blame == Blame::named ? isOnMost : !isOnFew)) {
        diagnosis.cause = *pattern.everywhere;
    }
    if (pattern.blame == Blame::never || pattern.blame == Blame::corroborated || hit == 0) {
        return;
    }
    // Of lost nodes, the files may name no others.
    const bool isShared =
        pattern.blame == Blame::named ? isOnMost && (attempt.record != nullptr || hit > 2) : isOnMost;
    if (isShared || (pattern.blame == Blame::local && !isOnFew && all > 1)) {
        tellOfSharedError(diagnosis, attempt);
    } else if (pattern.blame == Blame::spreads && hit > 1) {
        diagnosis.notes.emplace_back("GPUs at the other end of a link get this error too. Only a fatal Xid "
                                     "in a node's log would tell where it began.");
    } else if (pattern.blame == Blame::named) {
        accuse(diagnosis, "is named by the scheduler");
    } else if (pattern.blame != Blame::local) {
        accuse(diagnosis, "had the error in its own hardware");
    } else if (isOnFew) {
        accuse(diagnosis, fmt::format("had the error, and {} did not", counted(all - hit, "other node")));
    }
}

} // namespace faultline::postmortem
