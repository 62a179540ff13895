#include "core/cluster/nccl_run.h"

#include "core/base/ranges.h"

#include <algorithm>
#include <bit>
#include <map>

namespace faultline {

std::vector<NodeId> NcclRun::nodes() const {
    std::vector<NodeId> found;
    for (const auto& device : devices) {
        if (found.empty() || found.back() != device.node) {
            found.push_back(device.node);
        }
    }
    sortUnique(found);
    return found;
}

std::size_t NcclRun::gpusPerNode() const {
    std::map<NodeId, std::size_t> counts;
    std::size_t most = 0;
    for (const auto& device : devices) {
        most = std::max(most, ++counts[device.node]);
    }
    return most;
}

const NcclRun::Row* NcclRun::judgedRow() const {
    // Where a size repeats (several cycles or data types), the last row counts.
    const auto weight = [](const Row& row) {
        return std::pair(nominalBytes(row.bytes) == ncclBaselineBytes, row.bytes);
    };
    const Row* best = nullptr;
    for (const auto& row : rows) {
        if (best == nullptr || weight(row) >= weight(*best)) {
            best = &row;
        }
    }
    return best;
}

std::optional<std::int64_t> NcclRun::wrong() const {
    std::optional<std::int64_t> total;
    for (const auto& row : rows) {
        if (row.wrong) {
            total = total.value_or(0) + *row.wrong;
        }
    }
    return outOfBounds > 0 ? std::max(total.value_or(0), outOfBounds) : total;
}

std::uint64_t nominalBytes(std::uint64_t bytes) {
    const auto power = std::bit_floor(bytes + (bytes / 99));
    const auto distance = std::max(power, bytes) - std::min(power, bytes);
    return distance <= power / 100 ? power : bytes;
}

} // namespace faultline
