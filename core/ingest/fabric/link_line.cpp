#include "core/ingest/fabric/link_line.h"

#include "core/base/scanner.h"
#include "core/base/text.h"

#include <algorithm>

namespace faultline::ingest::fabric {
namespace {

/// As libibmad prints them. FDR10 comes first, since it is printed with QDR's figure.
LinkSpeed speedIn(std::string_view text) {
    using enum LinkSpeed;
    static constexpr auto speeds =
        std::to_array<std::pair<std::string_view, LinkSpeed>>({{"FDR10", fdr10},
                                                               {" 106.25 G", ndr},
                                                               {" 53.125 G", hdr},
                                                               {" 25.78125 G", edr},
                                                               {" 14.0625 G", fdr},
                                                               {" 212.5 G", xdr},
                                                               {" 10.0 G", qdr},
                                                               {" 5.0 G", ddr},
                                                               {" 2.5 G", sdr}});
    const auto* found =
        std::ranges::find_if(speeds, [&](const auto& each) { return contains(text, each.first); });
    return found == speeds.end() ? unknown : found->second;
}

/// `[GUID] ["description"] LID PORT[external port]`
bool takeEnd(std::string_view& text, LinkLine::End& end) {
    skipSpaces(text);
    if (text.starts_with("0x")) {
        takeHex(text, end.portGuid);
        skipSpaces(text);
    }
    if (const auto close = text.rfind('"'); text.starts_with('"') && close > 0) {
        end.description = trim(text.substr(1, close - 1));
        text.remove_prefix(close + 1);
    }
    if (!takeLid(text, end.lid) || !takePortNumber(text, end.port) || !text.starts_with('[') ||
        !contains(text, "]")) {
        return false;
    }
    text.remove_prefix(text.find(']') + 1);
    return true;
}

/// The tool says "Could be" only of a width or a speed that is below what both ends support.
LinkRate bestIn(std::string_view remark, LinkRate rate) {
    constexpr std::string_view could = "Could be";
    if (const auto at = remark.find(could); at != std::string_view::npos) {
        const auto lanes = rateIn(remark.substr(at + could.size())).lanes;
        const auto speed = speedIn(remark);
        return {lanes > 0 ? lanes : rate.lanes, speed != LinkSpeed::unknown ? speed : rate.speed};
    }
    return rate;
}

} // namespace

std::optional<LinkLine> linkOnLine(std::string_view text) {
    constexpr std::string_view opening = "==(";
    constexpr std::string_view closing = ")==>";
    const auto from = text.find(opening);
    const auto to = text.find(closing, from);
    LinkLine link;
    if (auto own = text.substr(0, from); to == std::string_view::npos || !takeEnd(own, link.own)) {
        return std::nullopt;
    }
    const auto status = text.substr(from + opening.size(), to - from - opening.size());
    if (contains(status, "Down/")) {
        link.state = State::down;
        return link;
    }
    link.state = contains(status, "Active/") ? State::active : State::idle;
    link.rate = {rateIn(status).lanes, speedIn(status)};

    const auto rest = text.substr(to + closing.size());
    const auto open = rest.find('"');
    const auto close = rest.rfind('"');
    if (close == open) {
        return std::nullopt;
    }
    LinkLine::End peer{.description = rest.substr(open + 1, close - open - 1)};
    if (auto head = rest.substr(0, open); takeEnd(head, peer)) {
        link.peer = peer;
        link.best = rest.ends_with(')') ? bestIn(rest.substr(close), link.rate) : LinkRate();
    }
    return link;
}

} // namespace faultline::ingest::fabric
