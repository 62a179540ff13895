#include "core/base/phrase.h"

#include "core/base/number.h"

#include <algorithm>

namespace faultline {

Phrase& Phrase::operator+=(const Phrase& more) {
    spans_.insert(spans_.end(), more.spans_.begin(), more.spans_.end());
    return *this;
}

std::string Phrase::text() const {
    std::string whole;
    for (const auto& span : spans_) {
        whole += span.text;
    }
    return whole;
}

Phrase listed(const std::vector<Phrase>& items, std::size_t limit, std::size_t total) {
    total = std::max(total, items.size());
    const auto shown = std::min(limit, items.size());
    Phrase list;
    for (std::size_t at = 0; at < shown; ++at) {
        if (at > 0) {
            list += at + 1 == total ? " and " : ", ";
        }
        list += items[at];
    }
    if (shown < total) {
        list += " and " + formatNumber(static_cast<double>(total - shown), 0) + " more";
    }
    return list;
}

} // namespace faultline
