#pragma once

#include "core/ingest/checks/gpu_listing.h"

namespace faultline::ingest {

/// The "GPU 0: ..." lines of nvidia-smi -L, or of nvidia-smi nvlink, which has further lines under each.
struct HeadedGpus {
    std::vector<ListedGpu> gpus;
    /// For each GPU, the rows under its line, apart from its MIG devices.
    std::vector<std::vector<const Transcript::Row*>> rows;
    /// The output ends inside a GPU's line.
    bool isCut = false;

    bool isBareList() const;
};

/// One for each run of either command.
std::vector<HeadedGpus> headedGpusIn(const Transcript& transcript);

bool hasGpuHeading(const Sample& sample);
/// Whether the text has a line of nvidia-smi nvlink.
bool speaksOfNvlinks(std::string_view text);

} // namespace faultline::ingest
