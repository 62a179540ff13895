#include "tests/support/kubernetes_samples.h"

#include "core/base/text.h"

#include <fmt/format.h>

namespace faultline::testing {
namespace {

std::string quotedClock(const std::string& clock) {
    return "\"2026-03-02T" + clock + ":00Z\"";
}

std::string afterComma(const std::string& fields) {
    return fields.empty() ? "" : ", " + fields;
}

} // namespace

std::string NodeSample::text() const {
    return fmt::format(
        R"({{"apiVersion": "v1", "kind": "Node",
  "metadata": {{"creationTimestamp": "2026-01-01T00:00:00Z", "labels": {{{}}}, "name": "{}"}}, "spec": {{{}}},
  "status": {{"allocatable": {{"nvidia.com/gpu": "{}"}},
    "capacity": {{"cpu": "96", "nvidia.com/gpu": "{}"}}, "conditions": [
    {{"lastHeartbeatTime": {}, "lastTransitionTime": {}, "reason": "{}", "status": "{}", "type": "Ready"}}{}]}}}})",
        labels, name, spec, allocatable, capacity, quotedClock(ready == "Unknown" ? since : "12:00"),
        quotedClock(since), ready == "True" ? "KubeletReady" : "NodeStatusUnknown", ready,
        afterComma(conditions));
}

std::string PodSample::text() const {
    const auto owners = owner.empty() ? ""
                                      : fmt::format(R"({{"kind": "{}", "name": "{}"}})", split(owner, '/')[0],
                                                    split(owner, '/')[1]);
    const auto state =
        end.empty()
            ? fmt::format(R"("running": {{"startedAt": {}}})", quotedClock(start))
            : fmt::format(
                  R"("terminated": {{"exitCode": {}, "finishedAt": {}, "reason": "{}", "startedAt": {}}})",
                  exitCode, quotedClock(end), reason, quotedClock(start));
    const auto* ended = exitCode == 0 ? "Succeeded" : "Failed";
    return fmt::format(
        R"({{"apiVersion": "v1", "kind": "Pod",
  "metadata": {{"creationTimestamp": {}, "name": "{}", "namespace": "ml", "ownerReferences": [{}]}},
  "spec": {{"containers": [{{"name": "main", "resources": {{"limits": {{"nvidia.com/gpu": "8"}}}}{}}}], "nodeName": "{}"}},
  "status": {{"containerStatuses": [{{"name": "main", "state": {{{}}}{}}}], "phase": "{}"{}}}}})",
        quotedClock(start), name, owners, afterComma(container), node, state, afterComma(containerStatus),
        end.empty() ? "Running" : ended, afterComma(status));
}

std::string nodeEvent(const std::string& node, const std::string& reason, const std::string& clock) {
    return fmt::format(
        R"({{"apiVersion": "v1", "firstTimestamp": {2}, "involvedObject": {{"kind": "Node", "name": "{0}"}}, "kind": "Event",
  "lastTimestamp": {2}, "message": "Node {0} status is now: {1}", "reason": "{1}",
  "source": {{"component": "node-controller"}}, "type": "Normal"}})",
        node, reason, quotedClock(clock));
}

std::string kubernetesList(const std::vector<std::string>& items) {
    return "{\"apiVersion\": \"v1\", \"items\": [\n" + join(items, ",\n") + "\n], \"kind\": \"List\"}\n";
}

std::string pathOfPodLog(const std::string& pod, int restarts) {
    return fmt::format("pods/ml_{}_0a1b2c3d-0000-4000-8000-00000000000a/main/{}.log", pod, restarts);
}

} // namespace faultline::testing
