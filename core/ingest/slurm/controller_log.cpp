#include "core/ingest/slurm/controller_log.h"

#include "core/base/text.h"
#include "core/ingest/slurm/node_states.h"
#include "core/ingest/slurm/words.h"

namespace faultline::ingest::slurm {
namespace {

constexpr std::string_view notResponding = "Not responding";

enum class NodeEvent : std::uint8_t { lost, foundDown, drained, state, reason, planned, back, responding };

/// A message is `before`, a hostlist, `after`, and perhaps more.
struct NodeMessage {
    std::string_view before;
    std::string_view after;
    NodeEvent event;
    std::string_view cause = {};
};

// "Nodes ... not responding" alone is missing on purpose: most such nodes answer the next ping.
constexpr std::array<NodeMessage, 20> nodeMessages = {
    {{"odes ", " not responding, setting DOWN", NodeEvent::lost, notResponding},
     {"ode ", " not responding, setting DOWN", NodeEvent::lost, notResponding},
     {"ode ", " unexpectedly rebooted", NodeEvent::lost, "Node unexpectedly rebooted"},
     {"ode ", " not resumed by ResumeTimeout", NodeEvent::lost, "ResumeTimeout reached"},
     {" on DOWN node ", "", NodeEvent::foundDown},
     // Despite "setting DOWN", the controller drains the node.
     {"Epilog failure on host ", ", setting DOWN", NodeEvent::drained, "Epilog error"},
     {" epilog error on ", ", draining the node", NodeEvent::drained, "Epilog error"},
     {"env setup failure on node ", ", draining the node", NodeEvent::drained, "Prolog error"},
     {"Prolog/Epilog failure on nodes ", ", set to state DRAIN", NodeEvent::drained, "Prolog/Epilog failure"},
     {"Duplicate jobid on nodes ", ", set to state DRAIN", NodeEvent::drained, "Duplicate jobid"},
     {"ode ", " state set to ", NodeEvent::state},
     {"Setting node ", " state to ", NodeEvent::state},
     {"ode ", " reason set to: ", NodeEvent::reason},
     {"reboot request for nodes ", "", NodeEvent::planned, "Reboot requested"},
     {"powering down node ", "", NodeEvent::planned, "Powered down"},
     {"suspending nodes ", "", NodeEvent::planned, "Powered down"},
     {"waking nodes ", "", NodeEvent::back},
     {"powering up node ", "", NodeEvent::back},
     {"ode ", " returned to service", NodeEvent::back},
     {"ode ", " now responding", NodeEvent::responding}}};

struct NodeMatch {
    const NodeMessage* kind;
    std::string_view hostlist;
    std::string_view rest;
};

std::optional<NodeMatch> matchNodeMessage(std::string_view message) {
    if (!contains(message, "ode") && !contains(message, "Epilog")) {
        return std::nullopt;
    }
    for (const auto& kind : nodeMessages) {
        // Only the first mention counts, since a reason may quote any of these messages.
        const auto at = message.find(kind.before);
        if (at == std::string_view::npos) {
            continue;
        }
        const auto tail = message.substr(at + kind.before.size());
        auto hostlist = tail.substr(0, tail.find(' '));
        hostlist.remove_suffix(hostlist.ends_with(',') ? 1 : 0);
        const auto rest = tail.substr(hostlist.size());
        if (rest.starts_with(kind.after) && !contains(message.substr(0, at), "reason")) {
            return NodeMatch{&kind, hostlist, rest.substr(kind.after.size())};
        }
    }
    return std::nullopt;
}

} // namespace

bool ControllerLog::mayConcern(std::string_view message) {
    return !message.starts_with("debug") ? LoggedJobs::mayConcern(message) || matchNodeMessage(message)
                                         : contains(message, "reboot request");
}

void ControllerLog::read(Time time, std::string_view message, LineNumber line) {
    time_ = time;
    line_ = line;
    file_->skipOnError(line, [&] {
        if (readNodeMessage(message)) {
            return;
        }
        if (const auto* job = jobs_.read(time, message, line)) {
            for (const auto node : job->nodes) {
                putBack(node, true, false);
            }
        }
    });
}

bool ControllerLog::readNodeMessage(std::string_view message) {
    const auto match = matchNodeMessage(message);
    if (!match) {
        return false;
    }
    const auto [kind, hostlist, rest] = *match;
    const auto colon = rest.find("reason:");
    const auto reason = colon == std::string_view::npos ? "" : trim(rest.substr(rest.find(':', colon) + 1));
    for (const auto node : readNodes(*file_, hostlist)) {
        switch (kind->event) {
        case NodeEvent::lost: takeOut(node, Downtime::Kind::down, kind->cause); break;
        case NodeEvent::foundDown: markFoundDown(node); break;
        case NodeEvent::drained: takeOut(node, Downtime::Kind::drain, kind->cause); break;
        case NodeEvent::planned: takeOut(node, Downtime::Kind::maintenance, kind->cause); break;
        case NodeEvent::state: setState(node, rest.substr(0, rest.find(' ')), reason); break;
        case NodeEvent::reason: nodes_[node].reason = trim(rest); break;
        case NodeEvent::back: putBack(node, false); break;
        case NodeEvent::responding: markResponding(node); break;
        }
    }
    if (kind->event == NodeEvent::foundDown) {
        jobs_.read(time_, message, line_);
    }
    return true;
}

void ControllerLog::setState(NodeId node, std::string_view state, std::string_view reason) {
    const auto logged = std::exchange(nodes_[node].reason, {});
    reason = reason.empty() ? logged : reason;
    if (const auto kind = kindOfState(state, reason)) {
        takeOut(node, *kind, reason);
    } else {
        putBack(node, true);
    }
}

void ControllerLog::takeOut(NodeId node, Downtime::Kind kind, std::string_view cause) {
    auto& downtimes = file_->records.downtimes;
    auto& open = nodes_[node].open;
    if (const auto found = open.find(kind); found != open.end()) {
        auto& current = downtimes[found->second];
        // A node that answered and stops again has failed again. Other messages continue the downtime.
        if (!current.end || cause != notResponding) {
            current.cause = current.cause.empty() ? cause : current.cause;
            return;
        }
    }
    open[kind] = downtimes.size();
    downtimes.push_back({.node = node,
                         .start = time_,
                         .kind = kind,
                         .cause = std::string(cause),
                         .evidence = file_->at(line_)});
}

void ControllerLog::putBack(NodeId node, bool liftsDrain, bool isNews) {
    auto& downtimes = file_->records.downtimes;
    auto& known = nodes_[node];
    std::erase_if(known.open, [&](const auto& entry) {
        auto& out = downtimes[entry.second];
        const bool ends = liftsDrain || entry.first != Downtime::Kind::drain;
        // A job shows only that the node came back at some time before.
        out.end = ends && (isNews || !out.end) ? time_ : out.end;
        return ends;
    });
    if (!known.resumed && (liftsDrain || !known.cameUp)) {
        (liftsDrain ? known.resumed : known.cameUp) = true;
        downtimes.push_back({.node = node,
                             .start = time_,
                             .kind = liftsDrain ? Downtime::Kind::drain : Downtime::Kind::down,
                             .evidence = file_->at(line_),
                             .isReturn = true});
    }
}

/// The controller has read its configuration again, and found a job on a node that is down.
void ControllerLog::markFoundDown(NodeId node) {
    if (!nodes_[node].open.contains(Downtime::Kind::maintenance)) {
        takeOut(node, Downtime::Kind::down, "");
    }
}

/// Slurm may keep the node down until someone resumes it. If the log has no resume, this ends the downtime.
void ControllerLog::markResponding(NodeId node) {
    auto& open = nodes_[node].open;
    if (const auto found = open.find(Downtime::Kind::down); found != open.end()) {
        auto& out = file_->records.downtimes[found->second];
        out.end = !out.end && out.cause == notResponding ? time_ : out.end;
    } else if (open.empty()) {
        putBack(node, false);
    }
}

} // namespace faultline::ingest::slurm
