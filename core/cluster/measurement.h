#pragma once

#include "core/base/time.h"
#include "core/cluster/ids.h"

#include <optional>
#include <string>
#include <vector>

namespace faultline {

inline constexpr std::string_view gemmTest = "gemm";
inline constexpr std::string_view thermalTest = "thermal";
inline constexpr std::string_view ncclTest = "nccl";
/// Whether a node's NVLink fabric came up, as its ClusterUUID tells.
inline constexpr std::string_view fabricTest = "nvlink_fabric";

enum class Direction : std::uint8_t { higherIsBetter, lowerIsBetter };

/// What was measured. Readings of equal metrics may be compared with each other.
struct Metric {
    enum class Kind : std::uint8_t {
        quantity,
        /// 0 is a pass and anything else a failure, as with an exit code.
        outcome
    };

    std::string name;
    std::string unit;
    /// The SKU or GPU model, where the source tells.
    std::string hardware;
    /// 0 unless the source has a column for each GPU.
    std::size_t gpusPerNode = 0;
    Kind kind = Kind::quantity;
    /// Absent if neither the name nor the user says which way is bad.
    std::optional<Direction> direction;

    auto operator<=>(const Metric&) const = default;
};

struct Reading {
    NodeId node{};
    GpuId gpu = GpuId::none;
    /// Absent if the source has an empty cell for it.
    std::optional<double> value;
    std::optional<Time> time;
    Evidence evidence;
};

struct Measurements {
    Metric metric;
    std::vector<Reading> readings;
};

/// A metric's expected value, from an imported baseline.
struct Expectation {
    std::string metric;
    double value = 0;
    Evidence evidence;
};

} // namespace faultline
