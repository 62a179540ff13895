#pragma once

#include <string>
#include <string_view>

// What a device's description, which its owner sets, says of it.
namespace faultline::ingest::fabric {

struct AdapterName {
    /// Empty for an adapter that still has its maker's description.
    std::string_view host;
    std::string_view adapter;
};

/// Splits "gpu07 mlx5_0" or "gpu07 HCA-1". The result points into `description`.
AdapterName adapterNameIn(std::string_view description);
/// "leaf01" of "MF0;leaf01:MQM9700/U1"; empty for a maker's description.
std::string switchNameIn(std::string_view description);

/// For the tools that do not say what kind of device is at the far end of a cable.
bool describesSwitch(std::string_view description);
bool describesAdapter(std::string_view description);

} // namespace faultline::ingest::fabric
