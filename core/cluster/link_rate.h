#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace faultline {

/// The speed of one lane of an InfiniBand link, from the slowest.
enum class LinkSpeed : std::uint8_t { unknown, sdr, ddr, qdr, fdr10, fdr, edr, hdr, ndr, xdr };

/// "NDR"; empty if it is unknown.
std::string_view nameOf(LinkSpeed speed);
LinkSpeed linkSpeedNamed(std::string_view name);

struct LinkRate {
    /// 0 if the width is unknown.
    std::uint8_t lanes = 0;
    LinkSpeed speed = LinkSpeed::unknown;

    bool isKnown() const { return lanes > 0 && speed != LinkSpeed::unknown; }
    /// The nominal rate; 0 if it is unknown.
    double gbps() const;
    /// "4x"; empty if it is unknown.
    std::string width() const;
    /// "4x NDR".
    std::string label() const;
    auto operator<=>(const LinkRate&) const = default;
};

} // namespace faultline
