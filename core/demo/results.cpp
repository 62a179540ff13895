#include "core/demo/results.h"

#include "core/demo/story.h"

#include <algorithm>

namespace faultline::demo {
namespace {

double gemmTeraflops(int node, int gpu, bool later, stats::Random& random) {
    const double noise = random.normal(0, 6);
    if (node == failingGpuNode && gpu == 2) {
        return (later ? 1668 : 1812) + noise;
    }
    if (later && node == missingGpuNode && gpu == 3) {
        return 0;
    }
    if (!later && node == repairedNode && gpu == 3) {
        return 1640 + noise;
    }
    if (later && node == cappedNode) {
        return 1757 + noise;
    }
    if (later && node == driftingNode && gpu == 0) {
        return 1803 + noise;
    }
    return (later && rackOf(node) == warmRack ? 1822 : 1857) + noise;
}

double peakBandwidth(std::span<const int> nodes, stats::Random& random) {
    const auto has = [&](int node) { return std::ranges::count(nodes, node) > 0; };
    if (has(slowNcclNode) || has(hiddenNcclNode)) {
        return random.normal(472, 4);
    }
    if (has(badLink.first) && has(badLink.second)) {
        return random.normal(nodes.size() == 2 ? 455 : 735, 4);
    }
    return random.normal(nodes.size() == 2 ? 944 : 937, 2.5);
}

} // namespace

std::string topologyTable() {
    std::string text = "node,chassis,rack,row\n";
    for (int node = 1; node <= nodeCount; ++node) {
        const int chassis = ((node - 1) % nodesPerRack / nodesPerChassis) + 1;
        text += fmt::format("{},rack{}-c{},rack{},{}\n", hostOf(node), rackOf(node), chassis, rackOf(node),
                            rackOf(node) <= racks / 2 ? "A" : "B");
    }
    return text;
}

std::string gemmOutput(bool secondRoundOfTests, stats::Random& random) {
    auto text = fmt::format(
        "=== GPU GEMM (ubergemm) performance test ===\n  Nodes         : {}\n  GPUs/node     : {}\n\n"
        "hostname,gpu0_gflops,gpu1_gflops,gpu2_gflops,gpu3_gflops\n",
        nodeCount - 1, gpusPerNode);
    for (int rack = 1; rack <= racks; ++rack) {
        for (const int node : nodesOfRack(rack)) {
            text += hostOf(node);
            for (int gpu = 0; gpu < gpusPerNode; ++gpu) {
                text += fmt::format(",{:.0f}", 1000 * gemmTeraflops(node, gpu, secondRoundOfTests, random));
            }
            text += '\n';
        }
    }
    return text;
}

std::string ncclOutput(std::span<const int> nodes, stats::Random& random) {
    std::string text =
        "# nccl-tests version 2.17.6 nccl-headers=22807 nccl-library=22807\n"
        "# Collective test starting: all_reduce_perf\n"
        "# nThread 1 nGpus 1 minBytes 65536 maxBytes 17179869184 step: 4(factor) warmup iters: 5 iters: 20\n"
        "#\n# Using devices\n";
    int ranks = 0;
    for (const int node : nodes) {
        for (int gpu = 0; gpu < gpusPerNode; ++gpu, ++ranks) {
            text += fmt::format(
                "#  Rank {:2} Group  0 Pid {:6} on {:>10} device {:2} [00{}{}:06:00] NVIDIA GB300\n", ranks,
                52000 + ranks, hostOf(node), gpu, gpu / 2, 8 + (gpu % 2));
        }
    }
    text += fmt::format("#\n#{:>74}{:>31}\n", "out-of-place", "in-place");
    text += "#       size         count      type   redop    root     time   algbw   busbw  #wrong     time  "
            " algbw   busbw  #wrong\n";

    const double peak = peakBandwidth(nodes, random);
    const double halfSpeedBytes = 4e6 * static_cast<double>(ranks + 8) / 8;
    double sum = 0;
    int cells = 0;
    for (std::uint64_t size = 1U << 16U; size <= std::uint64_t{16} << 30U; size *= 4) {
        const auto bytes = static_cast<double>(size);
        text += fmt::format("{:12}  {:12}     float     sum      -1", size, size / 4);
        for (int half = 0; half < 2; ++half, ++cells) {
            const double busbw = peak * bytes / (bytes + halfSpeedBytes) * random.normal(1, 0.001);
            const double algbw = busbw * ranks / (2 * (ranks - 1));
            text += fmt::format("  {:7.1f}  {:6.2f}  {:6.2f}       0", bytes / algbw / 1e3, algbw, busbw);
            sum += busbw;
        }
        text += '\n';
    }
    return text +
           fmt::format("# Out of bounds values : 0 OK\n# Avg bus bandwidth    : {:g}\n#\n", sum / cells);
}

} // namespace faultline::demo
