#pragma once

#include "core/base/time.h"
#include "core/cluster/ids.h"

#include <optional>
#include <string>

namespace faultline {

/// The `tool` of the checks that a list of Kubernetes's nodes gives.
inline constexpr std::string_view kubernetesTool = "Kubernetes";
/// The check of how many GPUs a node offers to pods. Its value is how many the node has, unless they are
/// shared.
inline constexpr std::string_view allocatableGpus = "allocatable GPUs";

struct KubernetesNode {
    NodeId node{};
    /// As kubectl takes it. The case may know the node by a shorter name.
    std::string name;
    Evidence evidence;
};

/// A pod that was given a node. Unless it serves that node, it is also a Job, whose id is id().
struct Pod {
    NodeId node{};
    /// Its namespace.
    std::string space;
    std::string name;
    /// What its programs call their host, if that is not its name.
    std::string hostname;
    /// Its IP address, while it runs and if it has one of its own.
    std::string address;
    /// The name of the Job, JobSet or training job that made it; empty if none did.
    std::string owner;
    /// It belongs to a DaemonSet, or is a static pod.
    bool servesNode = false;
    std::optional<Time> created;
    Evidence evidence;

    std::string id() const { return space + "/" + name; }
};

} // namespace faultline
