#pragma once

#include <string_view>

// What a GPU's model name, as its vendor's tool prints it, says about how the GPU is connected.
namespace faultline {

/// Whether it is on a board that wires all its NVLinks. A PCIe card has links only where a bridge is fitted.
bool hasWiredNvlinks(std::string_view model);
/// Whether its NVLink fabric spans a rack, which a ClusterUUID names. An HGX board's is all zeros.
bool hasRackFabric(std::string_view model);
bool isAmdGpu(std::string_view model);

/// Checks of one GPU, whose value is to be compared with its peers': its PCIe lanes, and its active NVLinks.
inline constexpr std::string_view pcieWidthCheck = "PCIe width";
inline constexpr std::string_view nvlinkStatusCheck = "link status";
/// A GPU that could be in a rack's fabric reports none, which is a fault if like nodes are in one.
inline constexpr std::string_view noFabricCheck = "no fabric";

inline constexpr std::string_view nvidiaSmiTool = "nvidia-smi";
inline constexpr std::string_view nvlinkStatusTool = "nvidia-smi nvlink -s";
inline constexpr std::string_view nvlinkErrorsTool = "nvidia-smi nvlink -e";
inline constexpr std::string_view rocmSmiTool = "rocm-smi";
inline constexpr std::string_view amdSmiTool = "amd-smi";

constexpr bool isAmdTool(std::string_view tool) {
    return tool == rocmSmiTool || tool == amdSmiTool;
}

} // namespace faultline
