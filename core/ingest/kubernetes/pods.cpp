#include "core/base/ranges.h"
#include "core/ingest/kubernetes/objects.h"
#include "core/ingest/logs/scanner.h"

#include <cmath>

namespace faultline::ingest::kubernetes {
namespace {

/// How some containers ended.
struct Ending {
    std::optional<Time> start;
    std::optional<Time> end;
    /// The first that failed, or else any that ended; null if none did.
    const Value* telling = nullptr;

    bool hasFailed() const { return telling != nullptr && (*telling)["exitCode"].number().value_or(0) != 0; }
};

/// `which` is "state", or "lastState" for the run before a restart.
Ending endingOf(const Object& pod, std::string_view which) {
    Ending ending;
    for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
        for (const auto& container : pod["status"][list].items()) {
            const auto& ended = container[which]["terminated"];
            const bool failed = ended["exitCode"].number().value_or(0) != 0;
            // An init container that succeeded is no part of the work, and nor is a sidecar that was stopped.
            if (list != "containerStatuses" && (!failed || ending.start)) {
                continue;
            }
            if (const auto start =
                    timeIn((ended.isNull() ? container[which]["running"] : ended)["startedAt"])) {
                ending.start = std::min(ending.start.value_or(*start), *start);
            }
            const auto end = timeIn(ended["finishedAt"]);
            ending.end = std::max(ending.end, end);
            const bool isEarlierFailure =
                failed && (!ending.hasFailed() || (end && end < timeIn((*ending.telling)["finishedAt"])));
            ending.telling =
                !ended.isNull() && (ending.telling == nullptr || isEarlierFailure) ? &ended : ending.telling;
        }
    }
    return ending;
}

std::string stateOf(const Ending& ending) {
    if (ending.telling != nullptr && (*ending.telling)["reason"].text() == "OOMKilled") {
        return "OUT_OF_MEMORY";
    }
    return ending.hasFailed() ? "FAILED" : "COMPLETED";
}

/// Slurm's word for why Kubernetes ended the pod; empty if it ended by itself.
std::string_view decisionOn(const Object& pod) {
    static const std::map<std::string, std::string_view> states = {{"DeadlineExceeded", "TIMEOUT"},
                                                                   {"Evicted", "PREEMPTED"},
                                                                   {"Preempting", "PREEMPTED"},
                                                                   {"NodeLost", "NODE_FAIL"},
                                                                   {"Terminated", "NODE_FAIL"},
                                                                   {"NodeShutdown", "NODE_FAIL"},
                                                                   {"PreemptionByScheduler", "PREEMPTED"},
                                                                   {"EvictionByEvictionAPI", "PREEMPTED"},
                                                                   {"DeletionByTaintManager", "NODE_FAIL"},
                                                                   {"DeletionByPodGC", "NODE_FAIL"}};
    const auto& disruption = conditionOf(pod, "DisruptionTarget");
    for (const auto& reason : {pod["status"]["reason"].text(),
                               disruption["status"].text() == "True" ? disruption["reason"].text() : ""}) {
        if (states.contains(reason)) {
            return states.at(reason);
        }
    }
    return {};
}

std::optional<std::int64_t> totalOf(const Object& pod, std::span<const std::string_view> resources) {
    std::optional<double> total;
    for (const auto& container : pod["spec"]["containers"].items()) {
        for (const auto resource : resources) {
            const auto& asked = container["resources"]["requests"][resource];
            if (const auto amount =
                    amountIn(asked.isNull() ? container["resources"]["limits"][resource] : asked)) {
                total = total.value_or(0) + *amount;
            }
        }
    }
    return total ? std::optional(static_cast<std::int64_t>(std::ceil(*total))) : std::nullopt;
}

Job withEnding(Job job, const Ending& ending) {
    job.state = stateOf(ending);
    job.start = ending.start ? ending.start : ending.end;
    job.end = ending.end;
    if (const auto code =
            ending.telling != nullptr ? amountIn((*ending.telling)["exitCode"]) : std::nullopt) {
        job.exitCode = static_cast<int>(*code);
        job.signal = static_cast<int>(amountIn((*ending.telling)["signal"]).value_or(0));
    }
    return job;
}

/// When a pod ended whose containers do not say: it never started, or its node was lost.
std::optional<Time> lastChangeOf(const Object& pod) {
    return std::max(timeIn(pod["status"]["startTime"]),
                    maxOf(pod["status"]["conditions"].items(),
                          [](const Value& each) { return timeIn(each["lastTransitionTime"]); }));
}

Job lastRunOf(const Object& pod, const Job& job) {
    const auto phase = pod["status"]["phase"].text();
    const auto decision = phase == "Succeeded" ? "" : decisionOn(pod);
    const auto ending = endingOf(pod, "state");
    auto run = withEnding(job, ending);
    // The pod of a node that was lost stays Running, since no kubelet is there to say otherwise. So does one
    // whose program has failed, while a sidecar goes on or until it is restarted.
    if (phase != "Succeeded" && phase != "Failed" && decision != "NODE_FAIL" && !ending.hasFailed()) {
        run = job;
        run.start = ending.start;
        run.state = ending.start ? "RUNNING" : "PENDING";
        return run;
    }
    run.end = run.end ? run.end : lastChangeOf(pod);
    run.start = run.start ? run.start : timeIn(pod["status"]["startTime"]);
    const auto deleted = timeIn(pod["metadata"]["deletionTimestamp"]);
    const auto grace = durationOfSeconds(amountIn(pod["metadata"]["deletionGracePeriodSeconds"]).value_or(0));
    if (!decision.empty()) {
        run.state = decision;
    } else if (phase == "Succeeded") {
        run.state = "COMPLETED";
        run.exitCode = run.signal = 0;
    } else if (run.state != "OUT_OF_MEMORY") {
        run.state = deleted && run.end >= *deleted - grace ? "CANCELLED" : "FAILED";
    }
    return run;
}

Pod podOf(Parse& file, const Object& object) {
    const auto& metadata = object["metadata"];
    const bool hasOwnAddress =
        object["spec"]["hostNetwork"].text() != "true" && object["status"]["phase"].text() == "Running";
    Pod pod{.node = noNode,
            .space = metadata["namespace"].isNull() ? "default" : metadata["namespace"].text(),
            .name = object.name(),
            .hostname = object["spec"]["hostname"].text(),
            .address = hasOwnAddress ? object["status"]["podIP"].text() : "",
            .created = timeIn(metadata["creationTimestamp"]),
            .evidence = file.at(object.line)};
    for (const auto& owner : metadata["ownerReferences"].items()) {
        const auto kind = owner["kind"].text();
        pod.servesNode = pod.servesNode || kind == "DaemonSet" || kind == "Node";
        pod.owner = owner["name"].text();
    }
    // These own a Job for each role, and those own the pods.
    for (const auto* label : {"jobset.sigs.k8s.io/jobset-name", "training.kubeflow.org/job-name"}) {
        pod.owner = metadata["labels"][label].isNull() ? pod.owner : metadata["labels"][label].text();
    }
    if (const auto node = object["spec"]["nodeName"].text(); isHostName(node)) {
        pod.node = file.node(node);
    }
    return pod;
}

} // namespace

void readPod(Parse& file, const Object& object) {
    if (object.name().empty()) {
        fail("a pod has no name");
    }
    const auto pod = podOf(file, object);
    Job job{.id = pod.id(),
            .rawId = pod.name,
            .name = pod.name,
            .user = pod.space,
            .queue = object["metadata"]["labels"]["kueue.x-k8s.io/queue-name"].text(),
            .submit = pod.created,
            .cpus = totalOf(object, std::array{std::string_view("cpu")}),
            .gpus = totalOf(object, gpuResources),
            .evidence = file.at(object.lineOf({"phase"}))};
    if (pod.node != noNode) {
        job.nodes = {pod.node};
        file.records.pods.push_back(pod);
        file.records.kubernetesNodes.push_back({pod.node, object["spec"]["nodeName"].text(), pod.evidence});
    }
    if (pod.servesNode) {
        return;
    }
    auto run = lastRunOf(object, job);
    if (const auto before = endingOf(object, "lastState"); before.end && before.end != run.end) {
        job.evidence = file.at(object.lineOf({"lastState", "exitCode"}));
        file.records.jobs.push_back(withEnding(job, before));
        // It waits for its restart.
        if (!run.start) {
            return;
        }
    }
    file.records.jobs.push_back(std::move(run));
}

} // namespace faultline::ingest::kubernetes
