#include "core/ingest/slurm/node_states.h"

#include "core/base/text.h"
#include "core/cluster/hostlist.h"
#include "core/ingest/failures/failure_words.h"
#include "core/ingest/slurm/words.h"
#include "core/ingest/tables/quantity.h"

namespace faultline::ingest::slurm {
namespace {

/// Restores one of Slurm's own reasons. `sinfo -R` cuts them at 20 characters, and other formats anywhere.
std::string_view uncutReason(std::string_view reason) {
    constexpr std::size_t leastTelling = 10;
    const auto start = lower(reason.substr(0, reason.size() - (isCut(reason) ? 1 : 0)));
    for (const std::string_view own : {"Node unexpectedly rebooted", "Not responding",
                                       "ResumeTimeout reached", "reboot timed out", "Reboot requested"}) {
        if (start.size() >= leastTelling && start.size() < own.size() && lower(own).starts_with(start)) {
            return own;
        }
    }
    return reason;
}

} // namespace

std::optional<Downtime::Kind> kindOfState(std::string_view state, std::string_view reason) {
    using enum Downtime::Kind;
    const auto flags = lower(state);
    const auto why = lower(reason);
    // POWERED_DOWN is not DOWN.
    const bool isDown = flags.starts_with("down") || contains(flags, "+down");
    const bool isDrained = containsAny(flags, {"drain", "drng", "fail", "inval", "error"});
    // Slurm's own reasons for marking a node down.
    const bool lost =
        containsAny(why, {"not responding", "unexpectedly rebooted", "timed out", "resumetimeout"});
    const bool planned =
        namesPlannedWork(reason) ||
        containsAny(why, {"reboot asap", "reboot requested", "reboot issued", "reboot complete",
                          "powered down", "power_down_asap", "state=future"}) ||
        why == "future" || why == "cold-start";
    if (!isDown && !isDrained && !state.empty()) {
        return !reason.empty() && containsAny(flags, {"maint", "boot", "pow", "fut", "~", "%", "$", "@", "^"})
                   ? std::optional(maintenance)
                   : std::nullopt;
    }
    if (state.empty() && reason.empty()) {
        return std::nullopt;
    }
    // A reservation for maintenance also flags the nodes that broke before it.
    if (containsAny(flags, {"maint", "$"}) ? planned || lost || reason.empty() : planned && !lost) {
        return maintenance;
    }
    const bool silent =
        lost && (state.empty() || containsAny(flags, {"*", "not_responding"})) && !contains(why, "timed out");
    return isDown || silent ? down : drain;
}

void NodeStates::add(LineNumber line, std::string_view hostlist, std::string_view state,
                     std::string_view reason, std::string_view since) {
    reason = isMissing(reason) || reason == "(null)" ? "" : uncutReason(reason);
    const auto kind = kindOfState(state, reason);
    const auto start = readTime(*file_, since, clock_);
    for (const auto node : readNodes(*file_, hostlist)) {
        // A healthy node counts too: it is one of those that could have failed.
        if (listed_.insert(node).second) {
            file_->records.placements.push_back({node, "", "", file_->at(line)});
        }
        if (kind && !start) {
            undated_.push_back(file_->records.hosts[indexOf(node)]);
            file_->records.checks.push_back(
                {.node = node,
                 .tool = "Slurm",
                 .check = std::string(nodeState),
                 .outcome = CheckResult::Outcome::noted,
                 .fault = kind == Downtime::Kind::down ? "outage" : "out_of_service",
                 .detail = std::string(trim(fmt::format("{} {}", state, reason))),
                 .evidence = file_->at(line)});
        } else if (kind && out_.emplace(node, *start).second) {
            file_->records.downtimes.push_back({.node = node,
                                                .start = *start,
                                                .kind = *kind,
                                                .cause = std::string(reason),
                                                .evidence = file_->at(line)});
        }
    }
}

void NodeStates::finish() {
    if (!undated_.empty()) {
        file_->warn(0,
                    "it does not say since when {} has been out of service, so that is not counted "
                    "as an outage. Export with: sinfo -R -o '%N|%T|%H|%E'",
                    shortened(compressHostlist(undated_), 200));
    }
}

} // namespace faultline::ingest::slurm
