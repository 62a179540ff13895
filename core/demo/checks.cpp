#include "core/demo/checks.h"

#include "core/base/text.h"
#include "core/cluster/source.h"
#include "core/demo/story.h"

#include <fmt/format.h>

#include <array>

namespace faultline::demo {
namespace {

constexpr auto firstDriver = "580.65.06";
constexpr auto secondDriver = "580.82.07";
constexpr auto vbios = "97.10.4A.00.1A";
constexpr int powerLimit = 1400;

std::string busOf(int gpu) {
    static constexpr std::array domains = {"08", "09", "18", "19"};
    return fmt::format("000000{}:06:00.0", domains.at(static_cast<std::size_t>(gpu)));
}

std::string serialOf(int node, int gpu, bool isSecondRound) {
    return fmt::format("16548{}0{:04}{}", !isSecondRound && node == repairedNode && gpu == 3 ? 19 : 26, node,
                       gpu);
}

std::string listingOfGpu(int node, int gpu) {
    const bool failing = node == failingGpuNode && gpu == 2;
    return fmt::format("GPU {}\n"
                       "    Product Name                          : NVIDIA GB300\n"
                       "    Serial Number                         : {}\n"
                       "    Minor Number                          : {}\n"
                       "    VBIOS Version                         : {}\n"
                       "    Clocks Event Reasons\n"
                       "        HW Slowdown                       : Not Active\n"
                       "        SW Thermal Slowdown               : {}\n"
                       "    Remapped Rows\n"
                       "        Uncorrectable Error               : {}\n"
                       "        Pending                           : {}\n"
                       "    GPU Power Readings\n"
                       "        Current Power Limit               : {}.00 W\n"
                       "    Clocks\n"
                       "        Graphics                          : 1965 MHz\n",
                       busOf(gpu), serialOf(node, gpu, true), gpu, vbios,
                       node == overheatingNode ? "Active" : "Not Active", failing ? 3 : 0,
                       failing ? "Yes" : "No", node == cappedNode ? 1000 : powerLimit);
}

std::string listingOfNode(int node) {
    const int gpus = gpusPerNode - (node == missingGpuNode ? 1 : 0);
    auto listing = fmt::format("==============NVSMI LOG==============\n"
                               "Timestamp                                 : {}\n"
                               "Driver Version                            : {}\n"
                               "Attached GPUs                             : {}\n",
                               stampAt("%a %b %d %H:%M:%S UTC %Y", loggedSpan),
                               node == driftingNode ? firstDriver : secondDriver, gpus);
    for (int gpu = 0; gpu < gpus; ++gpu) {
        listing += listingOfGpu(node, gpu);
    }
    return listing;
}

} // namespace

std::string bugReport() {
    return fmt::format(
        "{0}Start of NVIDIA bug report log file.\n\nDate: {1}\nuname: Linux {2} 6.8.0-1021-nvidia aarch64\n\n"
        "{0}/usr/bin/nvidia-smi --query\n\n# {3}\n{4}\n{0}End of NVIDIA bug report log file.\n",
        std::string(44, '_') + "\n\n", stampAt("%a %b %d %H:%M:%S UTC %Y", loggedSpan),
        hostOf(failingGpuNode), simulationMark, listingOfNode(failingGpuNode));
}

std::string healthLog() {
    std::string text;
    const auto add = [&](double at, int node, std::string_view entry) {
        text += fmt::format("{} {} faultline-health: job= {}\n", stampAt("%Y-%m-%dT%H:%M:%SZ", at),
                            hostOf(node), entry);
    };
    add(scratchDrain.first, fullScratchNode,
        "action=drained illness=scratch_full check=scratch reason=/tmp is full: 100% of its blocks are used");
    for (int warning = 1; mountLost + (warning * 20 * minute) < loggedSpan; ++warning) {
        add(mountLost + (warning * 20 * minute), blackHoleNode,
            "action=warned illness=parallel_fs check=parallel-fs reason=/lustre is not mounted");
    }
    return text;
}

std::string inventoryOnDelivery() {
    std::string text;
    for (int rack = 1; rack <= racks; ++rack) {
        for (const int node : nodesOfRack(rack)) {
            text += hostOf(node) +
                    ": index, name, pci.bus_id, serial, driver_version, vbios_version, power.limit [W]\n";
            for (int gpu = 0; gpu < gpusPerNode; ++gpu) {
                text += fmt::format("{}: {}, NVIDIA GB300, {}, {}, {}, {}, {}.00 W\n", hostOf(node), gpu,
                                    busOf(gpu), serialOf(node, gpu, false), firstDriver, vbios, powerLimit);
            }
        }
    }
    return text;
}

std::string gpuListings() {
    std::string text;
    for (int rack = 1; rack <= racks; ++rack) {
        for (const int node : nodesOfRack(rack)) {
            // That node's listing is in its bug report.
            if (node == failingGpuNode) {
                continue;
            }
            const auto listing = listingOfNode(node);
            for (const auto line : split(trim(listing), '\n')) {
                text += fmt::format("{}: {}\n", hostOf(node), line);
            }
        }
    }
    return text;
}

} // namespace faultline::demo
