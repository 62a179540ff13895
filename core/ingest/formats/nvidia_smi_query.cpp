// nvidia-smi -q: "Key : value" lines, nested by their indentation. And what nvidia-smi says in place of any
// listing, when it cannot reach the driver or a GPU.
#include "core/base/text.h"
#include "core/cluster/gpu_hardware.h"
#include "core/ingest/checks/nvidia_headings.h"
#include "core/ingest/checks/nvidia_query.h"
#include "core/ingest/formats/registry.h"

#include <re2/re2.h>

namespace faultline::ingest {
namespace smi_query {
namespace {

bool complains(std::string_view text) {
    return lostGpuIn(text) ||
           containsAny(text, {"NVIDIA-SMI has failed because", "Failed to initialize NVML",
                              "No devices were found", "NVIDIA-SMI couldn't find libnvidia-ml.so"});
}

CheckResult complaintIn(std::string_view text) {
    static const RE2 notAllowed("(?i)permission|access blocked");
    CheckResult result{.tool = std::string(nvidiaSmiTool),
                       .check = "driver",
                       .illness = "gpu_driver",
                       .outcome = CheckResult::Outcome::failed,
                       .fault = "gpu_driver_error",
                       .detail = shortened(trim(text), 200)};
    if (RE2::PartialMatch(text, notAllowed)) {
        result.outcome = CheckResult::Outcome::incomplete;
        result.fault.clear();
    } else if (const auto bus = lostGpuIn(text)) {
        result.illness = "gpu_fault";
        result.fault = "gpu_lost";
        result.part = Part::gpu(*bus);
    }
    return result;
}

class Listing {
public:
    Listing(const Transcript& transcript, LineNumber line) : query_(transcript, line) {}

    void read(const Transcript::Row& row) {
        static const RE2 gpuHeading(R"(GPU ([0-9A-Fa-f]{4,8}:[0-9A-Fa-f:.]+))");
        const auto text = trim(row.text);
        const auto depth = row.text.find_first_not_of(" \t");
        const auto colon = text.find(" : ");
        if (std::string bus; colon == std::string_view::npos && text.starts_with("GPU ") &&
                             RE2::FullMatch(text, gpuHeading, &bus)) {
            query_.startGpu(bus, row.number);
            gpuDepth_ = depth;
        } else if (!text.empty() && depth > gpuDepth_) {
            query_.readField(depth, trim(text.substr(0, colon)),
                             colon == std::string_view::npos ? "" : trim(text.substr(colon + 3)), row.number);
        }
    }

    void finish() { query_.finish(query_.seemsCut()); }

private:
    NvidiaQuery query_;
    std::optional<std::size_t> gpuDepth_;
};

bool startsListing(std::string_view text) {
    return contains(text, "=NVSMI LOG=");
}

bool detect(const Sample& sample) {
    // The size is limited because a job's output may quote the error among much else.
    const auto text = sample.text();
    return startsListing(text) ||
           (text.size() < 4096 && complains(text) && !hasGpuHeading(sample) &&
            !contains(text, "| NVIDIA-SMI ") && !contains(text, "Health check failed"));
}

void read(const Transcript& transcript) {
    std::optional<Listing> listing;
    for (const auto& row : transcript.rows) {
        if (startsListing(row.text)) {
            if (listing) {
                listing->finish();
            }
            listing.emplace(transcript, row.number);
        } else if (complains(row.text) && !contains(row.text, "Health check failed")) {
            transcript.add(row.number, complaintIn(row.text));
        } else if (listing) {
            listing->read(row);
        }
    }
    if (listing) {
        listing->finish();
    }
}

} // namespace
} // namespace smi_query

const Format nvidiaSmiQueryFormat =
    transcriptFormat("nvidia-smi-q", "the output of nvidia-smi -q", smi_query::detect, smi_query::read);

} // namespace faultline::ingest
