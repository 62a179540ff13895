#include "core/findings/signs.h"

#include <algorithm>

namespace faultline::findings {

std::span<const Sign> Signs::of(NodeId node) const {
    const auto range = std::ranges::equal_range(all, node, {}, &Sign::node);
    return {range.begin(), range.end()};
}

Evidence Signs::evidenceOf(const Sign& sign) const {
    if (sign.kind == Sign::Kind::line) {
        return log->evidence(sign.at);
    }
    return sign.kind == Sign::Kind::check ? checks[sign.at].evidence
                                          : snapshot().records().downtimes[sign.at].evidence;
}

std::string Signs::wordsOf(const Sign& sign) const {
    if (sign.kind == Sign::Kind::check) {
        return checks[sign.at].detail;
    }
    return sign.kind == Sign::Kind::line
               ? log->kind(sign.at).signature->title
               : "drained for “" + snapshot().records().downtimes[sign.at].cause + "”";
}

} // namespace faultline::findings
