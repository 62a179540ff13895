#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

// The cluster and the planted faults that all demo files share. Nodes are numbered from 1, rack by rack.
namespace faultline::demo {

inline constexpr int racks = 12;
inline constexpr int nodesPerRack = 18;
inline constexpr int nodesPerChassis = 6;
inline constexpr int gpusPerNode = 4;
inline constexpr int nodeCount = racks * nodesPerRack;

/// The fleet was tested on delivery, and again two weeks later.
inline constexpr std::string_view firstRound = "2026-03-02";
inline constexpr std::string_view secondRound = "2026-03-16";

/// GPU 2 was a little slow on delivery and has got much worse.
inline constexpr int failingGpuNode = 47;
inline constexpr int missingGpuNode = 131;
/// All four GPUs are slowed by a power cap.
inline constexpr int cappedNode = 88;
/// A GPU was slow on delivery, and has been replaced.
inline constexpr int repairedNode = 74;
/// It missed the update of the driver between the rounds.
inline constexpr int driftingNode = 203;
inline constexpr int overheatingNode = 152;
/// Down during both rounds.
inline constexpr int untestedNode = 30;
/// A cooling fault slows the whole rack.
inline constexpr int warmRack = 9;
/// One of its cables runs at half its width, which halves the bandwidth of every NCCL run that it is in.
inline constexpr int slowNcclNode = 62;
/// Like slowNcclNode, in a rack that is still being bisected.
inline constexpr int hiddenNcclNode = 119;
/// Each of the two is fast with every node but the other.
inline constexpr std::pair<int, int> badLink = {182, 187};

/// The switch and the port of a cable between switches that counts errors.
inline constexpr std::pair<std::string_view, int> erringTrunk = {"spine2", 5};

/// The whole rack loses power.
inline constexpr int darkRack = 6;
/// A job runs five of its nodes out of memory.
inline constexpr int crashedRack = 2;
/// The first node of a chassis whose nodes keep going down without logging a cause.
inline constexpr int hotChassisStart = 205;
/// The rack whose nodes run short single-node jobs.
inline constexpr int shortJobRack = 10;
/// It loses the shared file system, and from then on kills every job.
inline constexpr int blackHoleNode = 170;
/// The health script drains it for a few hours, for its full scratch folder.
inline constexpr int fullScratchNode = 175;
/// A job on it asks for more memory than its GPUs have.
inline constexpr int greedyJobRack = 5;
/// It is in no rack, and runs no test.
inline constexpr int fileServer = nodeCount + 1;

inline std::string hostOf(int node) {
    return node == fileServer ? "oss1" : fmt::format("gb{:03}", node);
}
constexpr int rackOf(int node) {
    return ((node - 1) / nodesPerRack) + 1;
}

/// The rack's nodes, without untestedNode.
inline std::vector<int> nodesOfRack(int rack) {
    std::vector<int> nodes;
    for (int node = ((rack - 1) * nodesPerRack) + 1; node <= rack * nodesPerRack; ++node) {
        if (node != untestedNode) {
            nodes.push_back(node);
        }
    }
    return nodes;
}

} // namespace faultline::demo
