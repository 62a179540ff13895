// nvidia-smi -L: a line for each GPU. It shows that they are there, and nothing of their health.
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/checks/nvidia_headings.h"
#include "core/ingest/formats/registry.h"

namespace faultline::ingest {
namespace smi_list {
namespace {

bool detect(const Sample& sample) {
    // gpu-burn opens with this list too.
    return hasGpuHeading(sample) && !speaksOfNvlinks(sample.text()) && isMostlyListing(sample) &&
           !gpuBurnFormat.detect(sample);
}

void read(const Transcript& transcript) {
    for (const auto& run : headedGpusIn(transcript)) {
        if (!run.isBareList()) {
            continue;
        }
        GpuListing listing{.tool = nvidiaSmiTool, .line = run.gpus[0].line, .gpus = run.gpus};
        if (run.isCut) {
            listing.addCut(transcript, fmt::format("it ends inside GPU number {}", run.gpus.size() + 1));
        } else {
            listing.countIfUnbroken();
        }
        listing.addTo(transcript);
    }
}

} // namespace
} // namespace smi_list

const Format nvidiaSmiListFormat =
    transcriptFormat("nvidia-smi-list", "the output of nvidia-smi -L", smi_list::detect, smi_list::read);

} // namespace faultline::ingest
