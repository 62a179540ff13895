#pragma once

#include "core/base/time.h"
#include "core/cluster/ids.h"

#include <optional>
#include <string>
#include <vector>

namespace faultline {

inline constexpr std::string_view allReduce = "all_reduce";

/// One invocation of an nccl-tests or rccl-tests program.
struct NcclRun {
    struct Device {
        NodeId node{};
        GpuId gpu = GpuId::none;
    };

    /// One message size. Bandwidths are busbw in GB/s.
    struct Row {
        std::uint64_t bytes = 0;
        std::optional<double> outOfPlace;
        std::optional<double> inPlace;
        /// Absent when the values were not checked.
        std::optional<std::int64_t> wrong;
        LineNumber line = 0;

        double busbw() const { return std::max(outOfPlace.value_or(0), inPlace.value_or(0)); }
    };

    /// An error that a rank printed.
    struct Failure {
        NodeId node{};
        /// The rank only saw another rank fail.
        bool witness = false;
        LineNumber line = 0;
    };

    /// The run's first line.
    Evidence evidence;
    LineNumber lastLine = 0;
    std::optional<Time> time;
    /// Such as "all_reduce"; empty if unknown.
    std::string collective;
    std::string libraryVersion;
    /// Counted even where the output names no hosts.
    std::size_t ranks = 0;
    std::vector<Device> devices;
    std::vector<Row> rows;
    std::vector<Failure> failures;
    /// The run printed its closing line.
    bool finished = false;
    /// The count on its "Out of bounds values" line.
    std::int64_t outOfBounds = 0;

    /// The run's nodes, sorted and without repeats.
    std::vector<NodeId> nodes() const;
    /// The most ranks on any one node; 0 if no host is named.
    std::size_t gpusPerNode() const;
    /// The row that the run is judged by: the one at 16 GiB, else the largest. Null without a table.
    const Row* judgedRow() const;
    /// Wrong values in all rows; absent if none was checked.
    std::optional<std::int64_t> wrong() const;
};

inline constexpr std::uint64_t ncclBaselineBytes = 16ULL << 30U;

/// nccl-tests rounds sizes to the rank count: within 1% of a power of two, a size is that power.
std::uint64_t nominalBytes(std::uint64_t bytes);

} // namespace faultline
