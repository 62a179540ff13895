#pragma once

#include "core/cluster/node_names.h"
#include "core/cluster/records.h"

// A program in a pod gives the pod's name as its host's. These keep such a name from becoming a node.
namespace faultline {

/// The pod and the container whose log a file is, as its path names them.
struct ContainerInPath {
    /// The namespace; empty if the path does not give it.
    std::string space;
    std::string pod;
    std::string container;
    /// How often the container had been restarted.
    int restarts = 0;
};
/// Knows the kubelet's two layouts, and the name that sectionOfContainer() gives.
std::optional<ContainerInPath> containerInPath(std::string_view path);
/// The name of one container's part of what `kubectl logs --prefix` prints.
std::string sectionOfContainer(std::string_view pod, std::string_view container);

/// The name of the log that a list's events become.
inline constexpr std::string_view sectionOfEvents = "[events]";

/// How records spell a host that a container's log names, which may be a pod. `space` may be empty.
std::string spellingInContainer(std::string_view space, std::string_view host);
/// The host in such a spelling. Any other spelling stays as it is.
std::string_view hostInSpelling(std::string_view spelling);

/// The pods of a case, by their names and addresses. It points into the pods.
class PodIndex {
public:
    /// Of two records of one pod, the one that was created later counts.
    explicit PodIndex(std::span<const Pod> pods);

    /// Without a namespace, null unless the pods of this name are all on one node.
    const Pod* find(std::string_view space, std::string_view name) const;

private:
    std::multimap<std::string_view, const Pod*> byName_;
};

struct ResolvedHosts {
    NodeNames names;
    /// For each of Records::hosts. noNode for a host in a container's log that is no known pod or node.
    std::vector<NodeId> nodes;
};
/// Makes nodes of the hosts that are not pods. A pod's name or address stands for the node that it ran on.
ResolvedHosts resolveHosts(const Records& records, std::span<const Alias> aliases);

/// Pods that one owner started together, such as the workers of one training run.
struct Gang {
    std::vector<const Pod*> pods;
    /// One record for them all, named after the owner.
    Job record;
};
/// Those of at least two pods. The jobs must be in order of their start.
std::vector<Gang> findGangs(const Records& records);

} // namespace faultline
