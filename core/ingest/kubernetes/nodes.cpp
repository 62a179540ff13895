#include "core/base/number.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/node_names.h"
#include "core/ingest/kubernetes/objects.h"
#include "core/ingest/logs/scanner.h"

#include <re2/re2.h>

namespace faultline::ingest::kubernetes {
namespace {

using enum CheckResult::Outcome;

/// The level of the topology that a label gives; empty for any other label.
std::string levelOfLabel(const std::string& label) {
    static const RE2 ofNvlink(R"(nvidia\.com/gpu\.clique|network\.topology\.nvidia\.com/accelerator|)"
                              R"(accelerator\.topograph\.run/domain|topology\.k8s\.aws/ultraserver-id)");
    static const RE2 tier(R"(fabric\.topograph\.run/tier-(\d))");
    static const RE2 layer(R"(topology\.k8s\.aws/network-node-layer-(\d))");
    static const RE2 named(R"((?:.*[/._-])?(rack|cabinet|chassis|row|block|leaf|spine|switch|superpod|zone|)"
                           R"(datacenter)(?:[_-](?:id|name))?)");
    int number = 0;
    std::string word;
    if (RE2::FullMatch(label, ofNvlink)) {
        return std::string(nvlinkLevel);
    }
    if (RE2::FullMatch(label, tier, &number)) {
        return number == 0 ? "switch" : fmt::format("switch{}", number + 1);
    }
    if (RE2::FullMatch(label, layer, &number)) {
        return fmt::format("layer{}", number);
    }
    if (label == "cloud.google.com/gce-topology-subblock") {
        return "rack";
    }
    return RE2::FullMatch(label, named, &word) ? word : "";
}

/// Whether the status of a condition other than Ready is a problem. Absent if its name does not say which
/// status is good, as for k3s's EtcdIsVoter.
std::optional<bool> isProblem(const Value& condition) {
    static const RE2 bad(
        "Pressure|Unavailable|Deadlock|(?i:readonly)|Frequent|Corrupt|Problem|Unhealthy|"
        "NotHealthy|NotReady|Error|Fail|Fault|Missing|Lost|Flap|Down|Degraded|(?i:xid)|Watch$");
    static const RE2 good("(?:Ready|Healthy)$");
    const auto type = condition["type"].text();
    const auto status = condition["status"].text();
    const bool namesProblem = RE2::PartialMatch(type, bad);
    if ((status != "True" && status != "False") || (!namesProblem && !RE2::PartialMatch(type, good))) {
        return std::nullopt;
    }
    return namesProblem == (status == "True");
}

/// "KubeletNotReady: PLEG is not healthy"
std::string wordsOf(const Value& condition) {
    const auto reason = condition["reason"].text();
    const auto message = shortened(condition["message"].text(), 300);
    return reason.empty() || message.empty() ? reason + message : reason + ": " + message;
}

/// Most taints only reserve a node for some pods. Kubernetes's own repeat a condition or a cordon.
bool saysOutOfOrder(const Value& taint) {
    static const RE2 words(
        "(?i)unhealthy|(?:^|[^e])fault(?:y|$|[^l])|fail|broken|\\bbad\\b|maintenance|repair|drain|"
        "quarantin|out-of-service|xid|error|degraded|problem");
    return taint["effect"].text() != "PreferNoSchedule" &&
           RE2::PartialMatch(taint["key"].text() + "=" + taint["value"].text(), words);
}

/// The autoscalers and the cloud's controller mark so a node that is shut down on purpose.
bool saysShutDown(const Value& taint) {
    const auto key = taint["key"].text();
    return key == "ToBeDeletedByClusterAutoscaler" || key.starts_with("karpenter.sh/disrupt") ||
           key == "node.cloudprovider.kubernetes.io/shutdown";
}

} // namespace

struct NodeReader::Listed {
    const Object& object;
    NodeId node;
    const Value& ready;
    /// When the kubelet or the controller last said anything of its readiness.
    std::optional<Time> seen;

    bool isReady() const { return ready["status"].text() == "True"; }
    std::string label(std::string_view name) const { return object["metadata"]["labels"][name].text(); }
};

void NodeReader::add(const Object& object) {
    if (!isHostName(object.name())) {
        fail("a node has no name");
    }
    const auto& ready = conditionOf(object, "Ready");
    const auto seen = std::max(timeIn(ready["lastHeartbeatTime"]), timeIn(ready["lastTransitionTime"]));
    const Listed listed{object, file_->node(object.name()), ready, seen ? seen : file_->source().date};
    addNames(listed);
    addPlaces(listed);
    file_->describe({.node = listed.node},
                    {{Attribute::kernel, object["status"]["nodeInfo"]["kernelVersion"].text()}}, listed.seen,
                    file_->at(object.lineOf({"nodeInfo", "kernelVersion"})));
    // A node that has just joined is not ready for a minute or two.
    const auto created = timeIn(object["metadata"]["creationTimestamp"]);
    if (ready["status"].text() == "False" && created && seen < *created + std::chrono::minutes(10)) {
        return;
    }
    addReadiness(listed);
    addCordon(listed);
    addConditions(listed);
    addGpus(listed);
}

void NodeReader::addNames(const Listed& listed) {
    const auto name = listed.object.name();
    file_->records.kubernetesNodes.push_back({listed.node, name, file_->at(listed.object.line)});
    for (const auto& entry : listed.object["status"]["addresses"].items()) {
        const auto type = entry["type"].text();
        const auto address = entry["address"].text();
        if ((type == "InternalIP" || type == "Hostname") && isHostName(address) &&
            !equalsIgnoringCase(withoutDomain(address), withoutDomain(name))) {
            file_->records.aliases.push_back(
                {address, name, file_->at(listed.object.lineOf({"addresses", address}))});
        }
    }
}

void NodeReader::addPlaces(const Listed& listed) {
    // A node without a place is still one of those that could have failed.
    std::map<std::string, std::pair<std::string, LineNumber>> places = {{"", {"", listed.object.line}}};
    for (const auto& [label, value] : listed.object["metadata"]["labels"].fields()) {
        if (const auto level = levelOfLabel(label); !level.empty() && value.text() != "true") {
            // A clique is the UUID of an NVLink domain, and the number of a partition of it.
            const auto group = value.text();
            places.try_emplace(level, level == nvlinkLevel ? group.substr(0, group.find('.')) : group,
                               listed.object.lineOf({"labels", label}));
        }
    }
    for (const auto& [level, place] : places) {
        file_->records.placements.push_back({listed.node, level, place.first, file_->at(place.second)});
    }
}

CheckResult& NodeReader::addCheck(const Listed& listed, std::string_view check, LineNumber line) {
    // What a silent kubelet last reported shows no health today.
    return file_->records.checks.emplace_back(CheckResult{.node = listed.node,
                                                          .time = listed.seen,
                                                          .tool = std::string(kubernetesTool),
                                                          .check = std::string(check),
                                                          .outcome = listed.isReady() ? passed : noted,
                                                          .evidence = file_->at(line)});
}

void NodeReader::addReadiness(const Listed& listed) {
    const auto& ready = listed.ready;
    if (ready.isNull()) {
        return;
    }
    const auto line = listed.object.lineOfRecordWith({"conditions", "Ready"});
    const bool isPlanned = std::ranges::any_of(listed.object["spec"]["taints"].items(), saysShutDown);
    auto& check = addCheck(listed, "Ready", line);
    check.illness = "services";
    if (!listed.isReady()) {
        check.detail = fmt::format("Ready is {} ({})", ready["status"].text(), wordsOf(ready));
        check.outcome = isPlanned ? noted : failed;
        check.fault = "node_not_ready";
    }
    if (const auto since = timeIn(ready["lastTransitionTime"])) {
        changes_->add({.node = listed.node,
                       .start = *since,
                       .kind = isPlanned ? Downtime::Kind::maintenance : Downtime::Kind::down,
                       .cause = wordsOf(ready),
                       .evidence = file_->at(line),
                       .isReturn = listed.isReady()});
    }
}

void NodeReader::addCordon(const Listed& listed) {
    const auto& spec = listed.object["spec"];
    std::vector<std::string> causes;
    auto since = listed.seen;
    auto line = listed.object.lineOf({"spec", "unschedulable"});
    if (spec["unschedulable"].text() == "true") {
        const auto reason = listed.object["metadata"]["annotations"]["faultline/reason"].text();
        causes.push_back(reason.empty() ? "cordoned" : "cordoned: " + reason);
    }
    for (const auto& taint : spec["taints"].items()) {
        const auto key = taint["key"].text();
        if (saysOutOfOrder(taint)) {
            causes.push_back("tainted " + key + (taint["value"].isNull() ? "" : "=" + taint["value"].text()));
            line = listed.object.lineOfRecordWith({"taints", key});
        }
        if (const auto added = timeIn(taint["timeAdded"]);
            added && (saysOutOfOrder(taint) || key == "node.kubernetes.io/unschedulable")) {
            since = std::min(since.value_or(*added), *added);
        }
    }
    if (since && (!causes.empty() || listed.isReady())) {
        changes_->add({.node = listed.node,
                       .start = *since,
                       .kind = Downtime::Kind::drain,
                       .cause = join(causes, ", "),
                       .evidence = file_->at(line),
                       .isReturn = causes.empty()});
    } else if (!causes.empty()) {
        auto& state = addCheck(listed, nodeState, line);
        state.outcome = noted;
        state.fault = "out_of_service";
        state.detail = join(causes, ", ");
    }
}

void NodeReader::addConditions(const Listed& listed) {
    static const std::map<std::string, std::string> illnesses = {{"MemoryPressure", "rogue_processes"},
                                                                 {"PIDPressure", "rogue_processes"},
                                                                 {"DiskPressure", "scratch_full"},
                                                                 {"NetworkUnavailable", "network"},
                                                                 {"NetworkingReady", "network"},
                                                                 {"KernelDeadlock", "kernel"},
                                                                 {"KernelReady", "kernel"},
                                                                 {"ReadonlyFilesystem", "filesystem"},
                                                                 {"ReadOnlyFilesystem", "filesystem"},
                                                                 {"AcceleratedHardwareReady", "gpu_fault"}};
    for (const auto& condition : listed.object["status"]["conditions"].items()) {
        const auto type = condition["type"].text();
        const auto isBad = type == "Ready" ? std::nullopt : isProblem(condition);
        if (!isBad) {
            continue;
        }
        auto& check = addCheck(listed, type, listed.object.lineOfRecordWith({"conditions", type}));
        check.illness = illnesses.contains(type) ? illnesses.at(type) : "";
        if (*isBad) {
            check.outcome = failed;
            check.fault = type.ends_with("Pressure") ? "node_pressure" : "";
            check.detail = fmt::format("{} is {} ({})", type, condition["status"].text(), wordsOf(condition));
        }
    }
}

void NodeReader::addGpus(const Listed& listed) {
    const auto& status = listed.object["status"];
    const auto product = listed.label("nvidia.com/gpu.product");
    for (const auto& [resource, quantity] : status["capacity"].fields()) {
        const bool isWhole = std::ranges::count(gpuResources, resource) > 0;
        const auto capacity = amountIn(quantity);
        // A node whose GPUs are all cut into MIG instances has none that is whole.
        if (!capacity || (!isWhole && !resource.starts_with("nvidia.com/mig-")) ||
            (*capacity == 0 && (!isWhole || listed.label("nvidia.com/mig.strategy") == "mixed"))) {
            continue;
        }
        const auto allocatable = amountIn(status["allocatable"][resource]).value_or(*capacity);
        auto& check = addCheck(listed, isWhole ? std::string(allocatableGpus) : "allocatable " + resource,
                               listed.object.lineOf({"allocatable", resource}));
        check.illness = "gpu_fault";
        check.detail = fmt::format("{} of {} {} are allocatable", allocatable, *capacity,
                                   isWhole ? "GPUs" : "MIG instances");
        // The device plugin stops with the kubelet, so a node that is not ready offers none.
        if (allocatable < *capacity && listed.isReady()) {
            check.outcome = failed;
            check.fault = "gpu_not_allocatable";
        }
        if (isWhole && !containsAny(product, {"-SHARED", "-MIG-"}) &&
            parseNumber(listed.label("nvidia.com/gpu.replicas")).value_or(1) <= 1) {
            check.value = capacity;
            const auto machine =
                listed.label("node.kubernetes.io/instance-type") + listed.label("nvidia.com/gpu.machine");
            if (!(product + machine).empty()) {
                alike_[fmt::format("{} {} {} {}", resource, product, machine,
                                   status["capacity"]["cpu"].text())]
                    .push_back({file_->records.checks.size() - 1, *capacity});
            }
        }
    }
}

/// A GPU that was gone when the device plugin started is missing from the capacity too.
void NodeReader::finish() {
    for (const auto& [model, nodes] : alike_) {
        const auto most = maxOf(nodes, &Gpus::count);
        const auto having = countIf(nodes, [&](const Gpus& gpus) { return gpus.count == most; });
        for (const auto& gpus : having >= 2 && having * 2 > nodes.size() ? nodes : std::vector<Gpus>()) {
            if (auto& check = file_->records.checks[gpus.check];
                gpus.count < most && check.outcome == passed) {
                check.outcome = failed;
                check.fault = "gpu_not_allocatable";
                check.detail =
                    fmt::format("{} GPUs are allocatable, where like nodes have {}", gpus.count, most);
            }
        }
    }
}

} // namespace faultline::ingest::kubernetes
