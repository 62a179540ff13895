#pragma once

#include <string_view>

namespace faultline {

/// The `tool` of the results of dcgmi diag.
inline constexpr std::string_view dcgmTool = "dcgmi";

struct DcgmTest {
    /// The same whichever version printed it. All the deployment checks are "software".
    std::string_view key;
    /// The lowest run level (-r) that includes it. Level 1 puts no load on a GPU.
    int level = 1;
};

/// A test that is not known has the printed name as its key, and level 1.
DcgmTest dcgmTestOf(std::string_view printed);

} // namespace faultline
