#include "core/demo/demo.h"

#include "core/demo/results.h"
#include "core/demo/story.h"
#include "core/model/error.h"
#include "core/model/files.h"
#include "core/model/source.h"

namespace faultline::demo {

void write(const std::filesystem::path& folder, std::uint64_t seed) {
    const auto put = [&](const std::filesystem::path& path, const std::string& text) {
        std::error_code error;
        std::filesystem::create_directories(path.parent_path(), error);
        if (error) {
            fail("{}: the folder cannot be made: {}", path.parent_path().string(), error.message());
        }
        writeFile(path, fmt::format("# {}: no real cluster wrote this file.\n{}", simulationMark, text));
    };
    stats::Random random(seed);
    put(folder / "topology.csv", topologyTable());
    put(folder / firstRound / "gpu_test.4101.out", gemmOutput(false, random));
    put(folder / secondRound / "gpu_test.5230.out", gemmOutput(true, random));
    put(folder / secondRound / "thermal_test.5231.out", thermalOutput());
    for (int rack = 1; rack <= racks; ++rack) {
        put(folder / secondRound / fmt::format("nccl_rack{}.out", rack),
            ncclOutput(nodesOfRack(rack), random));
    }
}

} // namespace faultline::demo
