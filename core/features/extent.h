#pragma once

#include "core/base/period.h"
#include "core/cluster/snapshot.h"

namespace faultline {

/// The nodes and the time that some records touch, for a feature's Coverage.
class Extent {
public:
    explicit Extent(const Snapshot& snapshot) : nodes_(snapshot.nodeCount()) {}

    void add(NodeId node, std::optional<Time> time = {});
    /// "215 of 216 nodes, 2026-03-02 to 2026-03-09"; empty if nothing was added.
    std::string text() const;

private:
    std::vector<bool> nodes_;
    Period span_{Time::max(), Time::min()};
    bool any_ = false;
};

} // namespace faultline
