#pragma once

#include <string>
#include <vector>

// Objects as `kubectl get -o json` prints them, on 2 March 2026. A clock is as "09:10", in UTC.
namespace faultline::testing {

/// It was last heard of at noon. The last three are JSON, without the brackets around it.
struct NodeSample {
    std::string name;
    std::string ready = "True";
    std::string since = "00:00";
    int allocatable = 8;
    int capacity = 8;
    std::string labels = {};
    std::string spec = {};
    std::string conditions = {};

    std::string text() const;
};

/// A pod in the namespace ml, with one container of 8 GPUs. The last three are further fields of JSON.
struct PodSample {
    std::string name;
    std::string node;
    std::string start = "09:00";
    /// Empty if it runs.
    std::string end = "09:20";
    int exitCode = 1;
    std::string reason = "Error";
    /// As "Job/llm".
    std::string owner = {};
    std::string container = {};
    std::string containerStatus = {};
    std::string status = {};

    std::string text() const;
};

std::string nodeEvent(const std::string& node, const std::string& reason, const std::string& clock);
std::string kubernetesList(const std::vector<std::string>& items);
/// Where the kubelet keeps the log of a PodSample.
std::string pathOfPodLog(const std::string& pod, int restarts = 0);

} // namespace faultline::testing
