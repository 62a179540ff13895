#pragma once

#include "core/ingest/checks/nvidia_fields.h"

namespace faultline::ingest {

/// If the line says that nvidia-smi cannot reach a GPU, returns that GPU's PCI address, which may be empty.
std::optional<std::string> lostGpuIn(std::string_view line);

/// One run of nvidia-smi -q, as text or as XML.
class NvidiaQuery {
public:
    NvidiaQuery(const Transcript& transcript, LineNumber line);

    void startGpu(std::string_view bus, LineNumber line);
    /// A field's parent is the last field of a lesser depth. Fields before the first GPU are about the node.
    void readField(std::size_t depth, std::string_view key, std::string_view value, LineNumber line);

    /// The text form has no closing line, so this looks at how complete its last GPU is.
    bool seemsCut() const;
    void finish(bool isCut);

private:
    /// The last section seen for a GPU. All checked fields come before the clocks, except the fabric's.
    enum class Reach : std::uint8_t { someSections, name, clocks, fabric, processes };

    void readNodeField(std::string_view key, std::string_view value, LineNumber line);
    /// How many GPUs nvidia-smi left out, saying in or near this listing that it cannot reach them.
    std::int64_t lostGpus() const;
    std::string whereItEnds() const;

    const Transcript* transcript_;
    GpuListing listing_;
    std::vector<NvidiaFields> gpus_;
    std::vector<Reach> reaches_;
    LineNumber firstLine_;
    LineNumber lastLine_;
    std::vector<std::pair<std::size_t, std::string>> headings_;
};

} // namespace faultline::ingest
