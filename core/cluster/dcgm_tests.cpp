#include "core/cluster/dcgm_tests.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace faultline {

DcgmTest dcgmTestOf(std::string_view printed) {
    static constexpr std::array<DcgmTest, 14> loads = {{{"contextcreate", 1},
                                                        {"memory", 2},
                                                        {"pcie", 2},
                                                        {"diagnostic", 3},
                                                        {"memorybandwidth", 3},
                                                        {"nvbandwidth", 3},
                                                        {"smstress", 3},
                                                        {"smperformance", 3},
                                                        {"targetedstress", 3},
                                                        {"targetedpower", 3},
                                                        {"eud", 3},
                                                        {"nccltests", 3},
                                                        {"memtest", 4},
                                                        {"pulse", 4}}};
    static constexpr std::array<std::string_view, 12> deployment = {
        "software",    "deployment",  "denylist",    "blacklist",      "nvml",     "cuda",
        "permissions", "persistence", "environment", "pageretirement", "graphics", "inforom"};
    std::string name;
    std::ranges::copy_if(lower(printed), std::back_inserter(name), isLetter);
    for (const auto& test : loads) {
        if (const std::string key(test.key); name == key || name == "gpu" + key || name == key + "test") {
            return test;
        }
    }
    const auto starts = [&](std::string_view word) { return name.starts_with(word); };
    return {std::ranges::any_of(deployment, starts) ? deployment[0] : printed};
}

} // namespace faultline
