#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/features/postmortem/anchoring.h"
#include "core/features/postmortem/blame.h"
#include "core/features/postmortem/surroundings.h"

#include <fmt/format.h>

namespace faultline::postmortem {
namespace {

using namespace std::chrono_literals;
using Blame = Pattern::Blame;

/// A line of a node's log that could have ended a job.
struct Finding {
    LogRow row = 0;
    NodeId node{};
    DeathCause cause = DeathCause::gpu;
    /// The node is to blame for it, and not the job.
    bool isOfHardware = true;
    /// An NVLink error is logged at both ends of the link.
    bool spreads = false;
};

const catalog::Fault* faultAt(const findings::Signs& signs, LogRow row) {
    const auto own = signs.of(signs.log->node(row));
    // A node's lines come after its checks and drains, in the order of their rows.
    const auto sign = std::ranges::partition_point(own, [&](const findings::Sign& each) {
        return each.kind != findings::Sign::Kind::line || each.at < row;
    });
    return sign != own.end() && sign->at == row ? sign->fault : nullptr;
}

std::optional<Finding> findingAt(const findings::Signs& signs, LogRow row) {
    const auto& signature = *signs.log->kind(row).signature;
    const auto node = signs.log->node(row);
    if (signature.id == "oom" || signature.id == "oom-cgroup") {
        return Finding{row, node, DeathCause::hostMemory, false};
    }
    if (signature.id == "ib-link-down") {
        return Finding{row, node, DeathCause::network};
    }
    // Xid 94 ends the one program that met it, and leaves the node in service.
    const auto* fault = faultAt(signs, row);
    if (fault == nullptr || (fault->faultClass > catalog::FaultClass::doubt && signature.id != "xid-94")) {
        return std::nullopt;
    }
    const auto& illness = catalog::illnessOf(signature).key;
    if (illness.starts_with("gpu") || illness == "nvlink") {
        return Finding{row, node, DeathCause::gpu, true,
                       illness == "nvlink" && signature.severity < Severity::critical};
    }
    return illness == "infiniband" ? std::optional(Finding{row, node, DeathCause::network}) : std::nullopt;
}

/// Whether a fault of this kind would end a job as this one ended.
bool explains(const Finding& finding, const Diagnosis& diagnosis) {
    const auto* root = diagnosis.root;
    const auto cause = diagnosis.cause;
    if (cause == finding.cause || cause == DeathCause::unknown || cause == DeathCause::hang) {
        // Many jobs may share a node, and one's memory limit is nothing to another that merely waits.
        return finding.isOfHardware || cause != DeathCause::hang || !diagnosis.origins.empty();
    }
    const bool isAmbiguous =
        root != nullptr &&
        (root->pattern->blame == Blame::corroborated || root->pattern->blame == Blame::local ||
         root->pattern->vague || root->role() == Role::exit || root->role() == Role::transport);
    return finding.cause == DeathCause::gpu && isAmbiguous && cause != DeathCause::cancelled;
}

std::vector<Finding> findingsIn(const findings::Signs& signs, const Period& period,
                                std::span<const NodeId> nodes, const Diagnosis& diagnosis) {
    const auto& log = *signs.log;
    std::vector<Finding> found;
    for (const auto row : log.knownRows(log.between(period.start, period.end))) {
        const auto finding =
            std::ranges::binary_search(nodes, log.node(row)) ? findingAt(signs, row) : std::nullopt;
        if (finding && explains(*finding, diagnosis)) {
            found.push_back(*finding);
        }
    }
    return found;
}

/// An output without a zone may be whole hours off the log. That is assumed only for the node where the error
/// arose.
std::vector<Finding> findingsInOtherZone(const findings::Signs& signs, Diagnosis& diagnosis) {
    const auto time = diagnosis.when->end;
    auto found = findingsIn(signs, {time - 14h - 1min, time + 14h}, diagnosis.origins, diagnosis);
    const auto offsetOf = [&](const Finding& finding) {
        return zoneOffsetNear(signs.log->clockTime(finding.row) - time + 25s, 35s);
    };
    std::erase_if(found, [&](const Finding& finding) {
        return finding.cause != DeathCause::gpu || !offsetOf(finding);
    });
    if (!found.empty()) {
        const auto offset = *offsetOf(found[0]);
        diagnosis.notes.emplace_back(fmt::format("The output names no zone. Its clock is taken to be {} {} "
                                                 "the node's log, since the two then agree to the minute.",
                                                 displayDuration(std::chrono::abs(offset)),
                                                 offset < Duration() ? "ahead of" : "behind"));
        *diagnosis.when = {diagnosis.when->start + offset, time + offset};
    }
    return found;
}

/// The nodes whose logs can bear on it. Where ranks failed of themselves, another node's fault is not why.
std::vector<NodeId> nodesToSearch(const Diagnosis& diagnosis, const Attempt& attempt) {
    const auto* root = diagnosis.root;
    if (root != nullptr && root->role() == Role::transport) {
        auto ends = diagnosis.ends;
        append(ends, attempt.nodes);
        sortUnique(ends);
        return ends;
    }
    const bool mayBeWitness =
        diagnosis.cause == DeathCause::hang || diagnosis.origins.empty() || diagnosis.areOriginsInferred ||
        (root != nullptr && (root->pattern->blame == Blame::spreads || root->ending == Ending::exitCode ||
                             (root->pattern->vague && root->pattern->cause == DeathCause::unknown)));
    return mayBeWitness ? attempt.nodes : diagnosis.origins;
}

} // namespace

void joinLogs(Diagnosis& diagnosis, const JobOutput& job, const Attempt& attempt,
              const findings::Signs& signs) {
    if (!diagnosis.when || diagnosis.cause == DeathCause::none) {
        return;
    }
    const auto& log = *signs.log;
    const auto nodes = nodesToSearch(diagnosis, attempt);
    // Clocks differ a little, and a driver may log a fault some seconds after the program met it.
    auto found =
        findingsIn(signs, {diagnosis.when->start - 1min, diagnosis.when->end + 30s}, nodes, diagnosis);
    if (found.empty() && job.lacksZone && diagnosis.origins.size() == 1 && diagnosis.root != nullptr &&
        diagnosis.root->pattern->blame != Blame::never && attempt.recordShift == Duration()) {
        found = findingsInOtherZone(signs, diagnosis);
    }
    if (found.empty()) {
        return;
    }
    const auto weightOf = [&](const Finding& finding) {
        return std::tuple(finding.cause, finding.spreads,
                          !std::ranges::binary_search(diagnosis.origins, finding.node));
    };
    const auto best = std::ranges::min(found, {}, weightOf);
    std::erase_if(found, [&](const Finding& finding) { return weightOf(finding) != weightOf(best); });
    auto culprits = mapped(found, &Finding::node);
    sortUnique(culprits);

    const auto& snapshot = signs.snapshot();
    const auto& title = log.kind(best.row).signature->title;
    diagnosis.notes.push_back("The log of " + snapshot.list(culprits) + " shows “" + title + "” at " +
                              displayTime(log.clockTime(best.row)) + ".");
    diagnosis.evidence.insert(diagnosis.root == nullptr ? diagnosis.evidence.begin()
                                                        : diagnosis.evidence.end(),
                              log.evidence(best.row));
    if (diagnosis.cause != best.cause) {
        diagnosis.cause = best.cause;
        diagnosis.title = title;
        diagnosis.watched.clear();
    }
    const bool isShared = culprits.size() > 1 && (culprits.size() * 2 > attempt.nodes.size() || best.spreads);
    if (!best.isOfHardware || isShared) {
        return;
    }
    if (!std::ranges::includes(diagnosis.origins, culprits)) {
        // The ranks that reported it were witnesses.
        diagnosis.ranks.resize(diagnosis.origins.empty() ? diagnosis.ranks.size() : 0);
        diagnosis.origins = culprits;
    }
    std::erase_if(diagnosis.blamed, [&](const Accused& each) {
        return diagnosis.areOriginsInferred ||
               (best.cause == DeathCause::gpu && each.fault == "job_transport");
    });
    for (const auto node : filtered(culprits, [&](NodeId each) { return !diagnosis.blames(each); })) {
        // A fault of a GPU is in the ledger by its own line. One link that goes down is not.
        diagnosis.blamed.push_back(
            {node, best.cause == DeathCause::network ? "job_transport" : "", "logged a fault at that time"});
    }
}

} // namespace faultline::postmortem
