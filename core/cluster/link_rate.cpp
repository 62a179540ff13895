#include "core/cluster/link_rate.h"

#include "core/base/text.h"
#include "core/cluster/ids.h"

#include <algorithm>
#include <array>

namespace faultline {
namespace {

struct NamedSpeed {
    std::string_view name;
    double gbps;
};

/// By LinkSpeed. FDR10 is named 10 Gb/s too, but its coding leaves more of that for data than QDR's.
constexpr auto linkSpeeds = std::to_array<NamedSpeed>({{"", 0},
                                                       {"SDR", 2.5},
                                                       {"DDR", 5},
                                                       {"QDR", 10},
                                                       {"FDR10", 10.3125},
                                                       {"FDR", 14},
                                                       {"EDR", 25},
                                                       {"HDR", 50},
                                                       {"NDR", 100},
                                                       {"XDR", 200}});

} // namespace

std::string_view nameOf(LinkSpeed speed) {
    return linkSpeeds.at(indexOf(speed)).name;
}

LinkSpeed linkSpeedNamed(std::string_view name) {
    const auto* found = std::ranges::find(linkSpeeds, name, &NamedSpeed::name);
    return found == linkSpeeds.end() ? LinkSpeed::unknown
                                     : static_cast<LinkSpeed>(found - linkSpeeds.begin());
}

double LinkRate::gbps() const {
    return lanes * linkSpeeds.at(indexOf(speed)).gbps;
}

std::string LinkRate::width() const {
    return lanes == 0 ? "" : std::to_string(lanes) + "x";
}

std::string LinkRate::label() const {
    return std::string(trim(width() + " " + std::string(nameOf(speed))));
}

} // namespace faultline
