#include "core/ingest/checks/nvidia_headings.h"

#include "core/base/text.h"

#include <re2/re2.h>

#include <algorithm>

namespace faultline::ingest {
namespace {

std::optional<ListedGpu> gpuHeadedBy(const Transcript::Row& row) {
    static const RE2 heading(R"(GPU (\d{1,3}): (.+) \(UUID: (GPU-[^)]*)\))");
    ListedGpu gpu{.line = row.number};
    const auto text = trim(row.text);
    if (std::int64_t index = 0;
        text.starts_with("GPU ") && RE2::FullMatch(text, heading, &index, &gpu.model, &gpu.uuid)) {
        gpu.index = index;
        return gpu;
    }
    return std::nullopt;
}

bool isCutHeading(std::string_view text, const ListedGpu& before) {
    const auto start = fmt::format("GPU {}: {} (UUID: ", before.index.value_or(0) + 1, before.model);
    return text.starts_with(start) || start.starts_with(text);
}

} // namespace

bool HeadedGpus::isBareList() const {
    return std::ranges::all_of(rows, [](const auto& own) { return own.empty(); });
}

std::vector<HeadedGpus> headedGpusIn(const Transcript& transcript) {
    std::vector<HeadedGpus> runs;
    bool isOpen = false;
    for (const auto& row : transcript.rows) {
        if (auto gpu = gpuHeadedBy(row)) {
            if (!isOpen || gpu->index <= runs.back().gpus.back().index) {
                runs.emplace_back();
            }
            runs.back().gpus.push_back(std::move(*gpu));
            runs.back().rows.emplace_back();
            isOpen = true;
            continue;
        }
        const auto text = isOpen ? trim(row.text) : "";
        if (text.empty() || text.starts_with("MIG ") || contains(text, "device handle")) {
            continue;
        }
        if (isBlank(row.text[0]) || speaksOfNvlinks(text)) {
            runs.back().rows.back().push_back(&row);
        } else {
            runs.back().isCut = isCutHeading(text, runs.back().gpus.back());
            isOpen = false;
        }
    }
    return runs;
}

bool hasGpuHeading(const Sample& sample) {
    static const RE2 heading(R"((?m)(?:^|: )GPU \d+: .+ \(UUID: GPU-)");
    return contains(sample.text(), " (UUID: GPU-") && RE2::PartialMatch(sample.text(), heading);
}

bool speaksOfNvlinks(std::string_view text) {
    static const RE2 line(
        R"((?i)\bLink \d+[:,] |all links are inactive|have or support Nvlink|Nvlink queries are not)");
    return RE2::PartialMatch(text, line);
}

} // namespace faultline::ingest
