#include "core/ingest/fabric/fields.h"

#include "core/base/scanner.h"
#include "core/base/text.h"

#include <algorithm>
#include <charconv>
#include <map>

namespace faultline::ingest::fabric {
namespace {

template <typename Number>
bool takeInBase(std::string_view& text, Number& number, int base) {
    auto rest = text;
    skipSpaces(rest);
    if (base == 16) {
        take(rest, "0x");
    }
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), number, base);
    if (error == std::errc()) {
        text = rest.substr(static_cast<std::size_t>(end - rest.data()));
    }
    return error == std::errc();
}

} // namespace

bool takeDecimal(std::string_view& text, std::uint64_t& number) {
    return takeInBase(text, number, 10);
}

bool takeHex(std::string_view& text, std::uint64_t& number) {
    return takeInBase(text, number, 16);
}

bool takePortNumber(std::string_view& text, std::uint8_t& number) {
    return takeInBase(text, number, 10);
}

bool takeLid(std::string_view& text, std::uint16_t& lid) {
    return takeInBase(text, lid, 10);
}

std::uint64_t guidIn(std::string_view text) {
    const auto digits = replaceAll(trim(text), ":", "");
    std::string_view rest = digits;
    std::uint64_t guid = 0;
    return takeHex(rest, guid) && rest.empty() ? guid : 0;
}

LinkRate rateIn(std::string_view text) {
    LinkRate rate;
    if (!takePortNumber(text, rate.lanes) || (!take(text, 'x') && !take(text, 'X'))) {
        rate.lanes = 0;
        // ibnetdiscover's word for a width that it does not know.
        take(text, "??");
    }
    skipSpaces(text);
    rate.speed = linkSpeedNamed(text.substr(0, text.find_first_of(" \t)")));
    return rate;
}

std::optional<PortCounter> counterNamed(std::string_view name) {
    using enum PortCounter;
    static const std::map<std::string_view, PortCounter> counters = {
        {"symbolerror", symbolErrors},     {"symbolerrors", symbolErrors},
        {"rcverrors", receiveErrors},      {"errorsreceived", receiveErrors},
        {"receiveerrors", receiveErrors},  {"locallinkintegrityerrors", integrityErrors},
        {"linkerrorrecovery", recoveries}, {"excessivebufferoverrunerrors", overruns},
        {"linkdowned", linkDowns}};
    auto letters = lower(name);
    std::erase_if(letters, [](char c) { return !isLetter(c); });
    std::string_view core = letters;
    for (const std::string_view prefix : {"node", "infiniband", "ib", "switch", "hca", "port"}) {
        take(core, prefix);
    }
    for (const std::string_view suffix : {"total", "ext", "counter"}) {
        core.remove_suffix(core.ends_with(suffix) ? suffix.size() : 0);
    }
    const auto found = counters.find(core);
    return found == counters.end() ? std::nullopt : std::optional(found->second);
}

void addCount(Listing& listing, const Listing::Count& count) {
    listing.counters.at(indexOf(count.counter)) = true;
    if (listing.counted.empty() || listing.counted.back() != count.port) {
        listing.counted.push_back(count.port);
    }
    if (count.value > 0) {
        listing.counts.push_back(count);
    }
}

std::optional<Time> timeOnLine(std::string_view text, const TimeContext& clock) {
    constexpr std::size_t longest = 48;
    if (text.size() > longest || std::ranges::count(text, ':') < 2) {
        return std::nullopt;
    }
    take(text, '#');
    return parseTime(trim(text), clock);
}

} // namespace faultline::ingest::fabric
