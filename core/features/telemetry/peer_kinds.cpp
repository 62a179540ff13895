#include "core/features/telemetry/peer_kinds.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <algorithm>
#include <map>

namespace faultline::telemetry {
namespace {

/// "gpu" for gpu014, "login" for login2. A single letter, as in a01n3, is a location and gives "".
std::string leadingLetters(std::string_view name) {
    const std::string letters(name.begin(), std::ranges::find_if_not(name, isLetter));
    return letters.size() > 1 ? letters : "";
}

/// The node's groups in those columns of the topology that name hardware and not a place.
std::vector<std::optional<GroupId>> hardwareGroupsOf(const Topology& topology, NodeId node) {
    static const auto hardwareWords = words("sku model type kind hardware role");
    std::vector<std::optional<GroupId>> groups;
    for (std::size_t level = 0; level < topology.levels().size(); ++level) {
        if (std::ranges::find_first_of(hardwareWords, wordsOfName(topology.levels()[level])) !=
            hardwareWords.end()) {
            groups.push_back(topology.groupOf(node, level));
        }
    }
    return groups;
}

struct HardwareKind {
    std::string namePrefix;
    std::vector<std::optional<GroupId>> groups;
    /// A sum over four GPUs cannot be compared with one over eight.
    std::size_t sensorsSummed = 0;

    auto operator<=>(const HardwareKind&) const = default;
};

std::vector<std::vector<std::size_t>> groupByKind(const Frame& frame, const Signal& signal, bool byName) {
    std::map<HardwareKind, std::vector<std::size_t>> ofKind;
    for (std::size_t at = 0; at < frame.members.size(); ++at) {
        if (!signal.has[at]) {
            continue;
        }
        HardwareKind kind{.sensorsSummed = signal.summed ? (*signal.channels)[at].size() : 0};
        if (const auto& member = frame.members[at]; member.ref.kind == Ref::Kind::node) {
            kind.namePrefix = byName ? leadingLetters(member.name) : "";
            kind.groups = hardwareGroupsOf(frame.snapshot().topology(), idAt<NodeId>(member.ref.id));
        }
        ofKind[kind].push_back(at);
    }
    auto groups = valuesOf(std::move(ofKind));
    std::erase_if(groups, [](const auto& members) { return members.size() < leastPeers; });
    return groups;
}

} // namespace

std::vector<std::vector<std::size_t>> peerGroupsOf(const Frame& frame, const Signal& signal) {
    // If every machine has a name of its own, grouping by name leaves no groups, so retry without.
    auto groups = groupByKind(frame, signal, true);
    return groups.empty() ? groupByKind(frame, signal, false) : groups;
}

} // namespace faultline::telemetry
