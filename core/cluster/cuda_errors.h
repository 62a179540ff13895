#pragma once

#include <string_view>

namespace faultline {

/// An error of CUDA's that a program cannot cause: it shows a fault of the node that printed it.
struct CudaError {
    /// The message, as cudaGetErrorString() gives it.
    std::string_view words;
    std::string_view fault;
    std::string_view illness;
    /// GPUs at the other end of a link get it too.
    bool reachesPeers = false;
};

/// Null unless the line quotes such an error.
const CudaError* cudaErrorIn(std::string_view line);

} // namespace faultline
