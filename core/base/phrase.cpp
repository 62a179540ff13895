#include "core/base/phrase.h"

#include "core/base/number.h"
#include "core/base/text.h"

#include <algorithm>

namespace faultline {

Phrase::Phrase() = default;
Phrase::Phrase(const Phrase&) = default;
Phrase::Phrase(Phrase&&) noexcept = default;
Phrase& Phrase::operator=(const Phrase&) = default;
Phrase& Phrase::operator=(Phrase&&) noexcept = default;
Phrase::~Phrase() = default;
Phrase::Phrase(const char* text) : Phrase(std::string(text)) {}
Phrase::Phrase(std::string text) : spans_{{std::move(text), false}} {}
Phrase::Phrase(Host host) : spans_{{std::move(host.name), true}} {}

Phrase operator+(Phrase start, const Phrase& more) {
    start += more;
    return start;
}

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

std::string countsListed(std::initializer_list<std::pair<std::size_t, std::string_view>> counts) {
    std::vector<Phrase> items;
    for (const auto& [count, noun] : counts) {
        if (count > 0) {
            items.emplace_back(counted(count, noun));
        }
    }
    return listed(items, items.size()).text();
}

} // namespace faultline
