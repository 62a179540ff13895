#include "core/demo/checks.h"

#include "core/base/text.h"
#include "core/cluster/source.h"
#include "core/demo/story.h"

#include <fmt/format.h>

#include <array>

namespace faultline::demo {
namespace {

std::string listingOfGpu(int node, int gpu) {
    static constexpr std::array buses = {"08", "09", "18", "19"};
    const bool failing = node == failingGpuNode && gpu == 2;
    return fmt::format("GPU 000000{}:06:00.0\n"
                       "    Product Name                          : NVIDIA GB300\n"
                       "    Serial Number                         : 16548260{:04}{}\n"
                       "    Minor Number                          : {}\n"
                       "    Clocks Event Reasons\n"
                       "        HW Slowdown                       : Not Active\n"
                       "        SW Thermal Slowdown               : {}\n"
                       "    Remapped Rows\n"
                       "        Uncorrectable Error               : {}\n"
                       "        Pending                           : {}\n"
                       "    Clocks\n"
                       "        Graphics                          : 1965 MHz\n",
                       buses.at(static_cast<std::size_t>(gpu)), node, gpu, gpu,
                       node == overheatingNode ? "Active" : "Not Active", failing ? 3 : 0,
                       failing ? "Yes" : "No");
}

std::string listingOfNode(int node) {
    const int gpus = gpusPerNode - (node == missingGpuNode ? 1 : 0);
    auto listing = fmt::format("==============NVSMI LOG==============\n"
                               "Timestamp                                 : {}\n"
                               "Attached GPUs                             : {}\n",
                               stampAt("%a %b %d %H:%M:%S UTC %Y", loggedSpan), gpus);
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
