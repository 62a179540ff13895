#include "core/features/health/signs.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/catalog/checks.h"
#include "core/features/health/check_signs.h"
#include "core/features/health/gpu_peers.h"
#include "core/features/health/inventories.h"

#include <algorithm>
#include <map>
#include <set>

namespace faultline::health {
namespace {

/// The illness in a drain's reason, including the health script's form, "faultline: scratch: ...".
const Illness* illnessInReason(std::string_view reason) {
    for (const auto& check : catalog::builtInChecks().checks) {
        if (contains(reason, ": " + check.name + ": ")) {
            return catalog::findIllness(check.illness);
        }
    }
    return catalog::illnessInWords(reason);
}

/// The health script runs before every job and logs only failures, so a later job implies a pass.
std::set<std::pair<NodeId, std::string_view>> passedBeforeLaterJobs(const Signs& signs) {
    std::map<std::pair<NodeId, std::string_view>, Time> lastFailures;
    for (const auto& result : signs.checks) {
        if (result.tool == healthScriptName && result.time && result.node != noNode) {
            lastFailures[{result.node, result.check}] = *result.time;
        }
    }
    std::set<std::pair<NodeId, std::string_view>> passed;
    if (lastFailures.empty()) {
        return passed;
    }
    std::vector<std::optional<Time>> lastStarts(signs.snapshot().nodeCount());
    for (const auto& job : signs.snapshot().records().jobs) {
        for (const auto node : job.nodes) {
            lastStarts[indexOf(node)] = std::max(lastStarts[indexOf(node)], job.start);
        }
    }
    for (const auto& [check, time] : lastFailures) {
        if (lastStarts[indexOf(check.first)] > time + std::chrono::minutes(1)) {
            passed.insert(check);
        }
    }
    return passed;
}

void addChecks(Signs& signs) {
    const auto passedSince = passedBeforeLaterJobs(signs);
    const Passes passes(signs.checks);
    for (std::uint32_t at = 0; at < signs.checks.size(); ++at) {
        const auto& result = signs.checks[at];
        if (auto sign = signOf(result, *signs.faults)) {
            sign->at = at;
            sign->cleared = passes.clear(result) || (result.tool == healthScriptName &&
                                                     passedSince.contains({result.node, result.check}));
            signs.all.push_back(*sign);
        }
    }
}

void addDrains(Signs& signs) {
    const auto& downtimes = signs.snapshot().records().downtimes;
    std::map<std::string_view, const Illness*> known;
    for (std::uint32_t at = 0; at < downtimes.size(); ++at) {
        const auto& out = downtimes[at];
        if (out.kind != Downtime::Kind::drain || out.origin != Downtime::Origin::scheduler) {
            continue;
        }
        const auto [entry, added] = known.try_emplace(out.cause);
        entry->second = added ? illnessInReason(out.cause) : entry->second;
        if (entry->second != nullptr) {
            signs.all.push_back({out.node, Sign::Kind::drain, Tone::bad, out.end.has_value(), at,
                                 entry->second, out.start, &signs.faults->at(entry->second->key)});
        }
    }
}

/// The signature's own fault. Null if it has none, and its illness's general fault applies.
const catalog::Fault* ownFaultOf(const Signature& signature, const catalog::Faults& faults) {
    if (const auto* fault = faults.ofSignatureId(signature.id)) {
        return fault;
    }
    const auto* fault = faults.find(signature.fault);
    if (fault == nullptr && !signature.fault.empty()) {
        fail("signature '{}': there is no fault '{}'. `faultline faults` lists them", signature.id,
             signature.fault);
    }
    return fault;
}

/// Null for a kind of line that shows nothing wrong with the node.
const Illness* illnessOfKind(const Log& log, const LineKind& kind, const catalog::Faults& faults) {
    const auto* signature = kind.signature;
    if (signature == nullptr) {
        return nullptr;
    }
    const auto* own = ownFaultOf(*signature, faults);
    if (own != nullptr && own->faultClass == catalog::FaultClass::application) {
        return nullptr;
    }
    if (signature->component == "check") {
        const auto* illness = illnessInReason(log.shapes[kind.shape]);
        return illness != nullptr ? illness : &catalog::otherIllness();
    }
    const bool isFault = signature->cause >= Signature::Cause::system &&
                         signature->severity >= Severity::warning && signature->component != "scheduler";
    return isFault || own != nullptr || !signature->illness.empty() ? &catalog::illnessOf(*signature)
                                                                    : nullptr;
}

constexpr std::chrono::minutes settling(10);

/// Whether a dmesg line is part of a boot whose first lines the ring buffer has dropped. The rest of such a
/// boot is still hundreds of lines in a few minutes.
bool isInCutBoot(const Log& log, LogRow row, std::map<SourceId, std::optional<Time>>& starts) {
    constexpr LineNumber leastLines = 500;
    const auto place = log.evidence(row);
    if (place.line < leastLines || log.snapshot->source(place.source).format != "dmesg") {
        return false;
    }
    const auto [start, added] = starts.try_emplace(place.source);
    if (const auto first = added ? log.rowAt({place.source, 1}) : std::nullopt) {
        start->second = log.time(*first);
    }
    return start->second && log.time(row) && *log.time(row) - *start->second < settling;
}

const catalog::Fault& faultOfIllness(const Illness& illness, bool grave, const catalog::Faults& faults) {
    return faults.at(grave ? catalog::errorFaultOf(illness.key) : catalog::warningFaultOf(illness.key));
}

void addLines(Signs& signs) {
    std::map<SourceId, std::optional<Time>> starts;
    const auto& log = *signs.log;
    struct Meaning {
        const Illness* illness = nullptr;
        const catalog::Fault* fault = nullptr;
    };
    // By the index of the kind. Of all the kinds, few have a signature.
    std::unordered_map<std::uint32_t, Meaning> meanings;
    std::unordered_map<NodeId, std::optional<Time>> lastBootOrShutdown;
    for (const auto row : log.knownRows()) {
        const auto& signature = *log.kind(row).signature;
        const auto node = log.node(row);
        if (signature.marks == Signature::Marks::boot || signature.marks == Signature::Marks::shutdown) {
            lastBootOrShutdown[node] = log.time(row);
        }
        const auto [meaning, isNew] = meanings.try_emplace(log.kindIndex(row));
        auto& [illness, fault] = meaning->second;
        illness = isNew ? illnessOfKind(log, log.kind(row), *signs.faults) : illness;
        if (illness == nullptr ||
            (node == noNode && log.snapshot->source(log.evidence(row).source).format == "slurmctld")) {
            continue;
        }
        // Links drop and the clock jumps whenever a node starts or stops.
        if (const auto found = lastBootOrShutdown.find(node);
            signature.cause == Signature::Cause::none && found != lastBootOrShutdown.end() &&
            (!found->second || !log.time(row) || *log.time(row) - *found->second < settling)) {
            continue;
        }
        if (signature.cause == Signature::Cause::none && isInCutBoot(log, row, starts)) {
            continue;
        }
        const bool grave =
            signature.severity >= Severity::error && signature.cause == Signature::Cause::hardware;
        fault = fault != nullptr ? fault : ownFaultOf(signature, *signs.faults);
        fault = fault != nullptr ? fault : &faultOfIllness(*illness, grave, *signs.faults);
        signs.all.push_back({node, Sign::Kind::line, grave ? Tone::bad : Tone::warning, false, row, illness,
                             log.time(row), fault});
    }
}

} // namespace

const Illness& illnessOf(const CheckResult& result) {
    // A check's name says more than its message, which may quote a path or a process.
    for (const auto* illness : {catalog::findIllness(result.illness), catalog::illnessInWords(result.check),
                                catalog::illnessInWords(result.detail)}) {
        if (illness != nullptr) {
            return *illness;
        }
    }
    return catalog::otherIllness();
}

Signs gather(std::shared_ptr<const Log> log, const Settings& settings) {
    auto faults = catalog::availableFaults(settings, log->snapshot->runsKubernetes());
    Signs signs{std::move(log), std::move(faults)};
    signs.kinds = nodeKindsOf(signs.snapshot());
    signs.checks = signs.snapshot().records().checks;
    judgeInventories(signs.checks, signs.kinds, settings);
    judgeGpusByPeers(signs.checks, signs.kinds);
    addChecks(signs);
    addDrains(signs);
    addLines(signs);
    std::ranges::stable_sort(signs.all, {}, &Sign::node);
    return signs;
}

} // namespace faultline::health
