#include "core/cluster/cuda_errors.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace faultline {

const CudaError* cudaErrorIn(std::string_view line) {
    static constexpr std::array<CudaError, 3> errors = {
        {{"uncorrectable ECC error", "gpu_memory_error", "gpu_memory"},
         {"uncorrectable NVLink error", "nvlink_error", "nvlink", true},
         {"system not yet initialized", "cuda_not_ready", "nvlink"}}};
    const auto* found =
        std::ranges::find_if(errors, [&](const CudaError& error) { return contains(line, error.words); });
    return found == errors.end() ? nullptr : found;
}

} // namespace faultline
