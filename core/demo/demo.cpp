#include "core/demo/demo.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/ranges.h"
#include "core/base/text.h"
#include "core/cluster/source.h"
#include "core/demo/checks.h"
#include "core/demo/fabric.h"
#include "core/demo/jobs.h"
#include "core/demo/logs.h"
#include "core/demo/results.h"
#include "core/demo/story.h"
#include "core/demo/telemetry.h"
#include "core/demo/thermal.h"

#include <fstream>
#include <map>

namespace faultline::demo {
namespace {

bool holdsRealData(const std::filesystem::path& path) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) {
        return false;
    }
    std::string start(512, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return !contains(start, simulationMark);
}

/// Writes nothing if that would overwrite real data: a real bundle has a sacct.txt and a topology.csv too.
void writeAll(const std::map<std::filesystem::path, std::string>& files) {
    for (const auto& [path, text] : files) {
        if (holdsRealData(path)) {
            fail("{}: it is not simulated, so it is not written over. Choose another folder", path.string());
        }
    }
    for (const auto& [path, text] : files) {
        std::error_code error;
        std::filesystem::create_directories(path.parent_path(), error);
        if (error) {
            fail("{}: the folder cannot be made: {}", path.parent_path().string(), error.message());
        }
        writeFile(path, text);
    }
}

} // namespace

std::vector<std::string> bisectedNodes() {
    return mapped(nodesOfRack(rackOf(hiddenNcclNode)), hostOf);
}

void write(const std::filesystem::path& folder, std::uint64_t seed) {
    std::map<std::filesystem::path, std::string> files;
    const auto put = [&](const std::filesystem::path& path, const std::string& text) {
        files[path] = fmt::format("# {}: no real cluster wrote this file.\n{}", simulationMark, text);
    };
    stats::Random random(seed);
    put(folder / "topology.csv", topologyTable());
    put(folder / firstRound / "gpu_test.4101.out", gemmOutput(false, random));
    put(folder / secondRound / "gpu_test.5230.out", gemmOutput(true, random));
    for (const auto& [name, text] : thermalTestFiles(seed)) {
        put(folder / secondRound / "thermal" / name, text);
    }
    for (int rack = 1; rack <= racks; ++rack) {
        put(folder / secondRound / fmt::format("nccl_rack{}.out", rack),
            ncclOutput(nodesOfRack(rack), random));
    }
    // Two slow racks were followed up with every pair of their first ten nodes.
    for (const int rack : {rackOf(slowNcclNode), rackOf(badLink.first)}) {
        const auto nodes = nodesOfRack(rack);
        for (std::size_t a = 0; a < 10; ++a) {
            for (auto b = a + 1; b < 10; ++b) {
                put(folder / secondRound / "pairs" /
                        fmt::format("nccl_{}_{}.out", hostOf(nodes[a]), hostOf(nodes[b])),
                    ncclOutput(std::array{nodes[a], nodes[b]}, random));
            }
        }
    }
    // A third slow rack is being bisected, and has the results of its first round.
    const auto bisected = nodesOfRack(rackOf(hiddenNcclNode));
    for (std::size_t test = 0; test < bisected.size() / 3; ++test) {
        put(folder / bisectionFolder / fmt::format("bisect-round1-test{}.out", test + 1),
            ncclOutput(std::span(bisected).subspan(test * 3, 3), random));
    }
    const auto outages = planOutages(random);
    const auto jobs = runJobs(outages, random);
    put(folder / "sacct.txt", jobs.sacct);
    for (const auto& job : jobs.dead) {
        put(folder / "jobs" / fmt::format("slurm-{}.out", job.id), outputOf(job));
    }
    put(folder / "logs" / "faultline-health.log", healthLog());
    for (const auto& [round, at] : {std::pair(firstRound, 0.0), {secondRound, loggedSpan}}) {
        const auto fabric = fabricOfRound(round == secondRound);
        put(folder / round / "ibnetdiscover.txt", fabric.ibnetdiscover(stampAt("%a %b %e %H:%M:%S %Y", at)));
        put(folder / round / "ibqueryerrors.txt", fabric.ibqueryerrors());
    }
    put(folder / firstRound / "gpus.txt", inventoryOnDelivery());
    put(folder / secondRound / "nvidia-smi.txt", gpuListings());
    put(folder / secondRound / "nvidia-bug-report.log", bugReport());
    auto [older, newer] = syslogFiles(outages, random);
    files[folder / "logs" / "messages.1"] = std::move(older);
    files[folder / "logs" / "messages"] = std::move(newer);
    for (const auto& [name, text] : telemetryFiles(outages, files[folder / "sacct.txt"], seed)) {
        put(folder / "telemetry" / name, text);
    }
    writeAll(files);
}

} // namespace faultline::demo
