#include "core/features/topology/pattern_offer.h"

#include "core/base/ranges.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace faultline::topology {
namespace {

/// The commonest start of the names, up to and with their `count`th separator. Absent if none has so many, or
/// if a pattern would not take that start literally.
std::optional<std::string> commonestStart(std::span<const std::string> names, char separator,
                                          std::size_t count) {
    std::map<std::string_view, std::size_t> starts;
    for (const std::string_view name : names) {
        if (const auto parts = split(name, separator); parts.size() > count) {
            ++starts[name.substr(0, static_cast<std::size_t>(parts[count].data() - name.data()))];
        }
    }
    const auto best = std::ranges::max_element(starts, {}, [](const auto& start) { return start.second; });
    if (best == starts.end() || best->first.find_first_of("*{}(") != std::string_view::npos) {
        return std::nullopt;
    }
    return std::string(best->first);
}

/// With the rack as early in the name as it can be, since names run from the whole to the part.
std::vector<std::string> candidatePatterns(std::span<const std::string> names) {
    constexpr std::size_t mostFields = 5;
    std::vector<std::string> patterns;
    for (std::size_t field = 0; field < mostFields; ++field) {
        if (const auto start = commonestStart(names, '-', field)) {
            patterns.push_back(*start + "{rack}-*");
        }
    }
    // An IPv4 address, by its third number.
    if (const auto start = commonestStart(names, '.', 2); start && allDigits(replaceAll(*start, ".", ""))) {
        patterns.push_back(*start + "{rack}.*");
    }
    // r07n12
    patterns.emplace_back(R"(^(?<rack>[a-z]+\d+)[a-z]+\d+)");
    return patterns;
}

} // namespace

std::optional<PatternOffer> offerPattern(const Snapshot& snapshot) {
    constexpr std::size_t leastNodes = 8;
    constexpr std::size_t leastInRack = 3;
    constexpr std::size_t mostInRack = 256;
    const auto& names = snapshot.records().hosts;
    if (!snapshot.topology().levels().empty() || names.size() < leastNodes) {
        return std::nullopt;
    }
    for (auto& pattern : candidatePatterns(names)) {
        const auto placed = placeByPattern(pattern, names);
        std::map<std::string_view, std::size_t> sizes;
        std::ranges::for_each(placed, [&](const Placement& each) { ++sizes[each.group]; });
        const auto couldBeRack = [](const auto& group) {
            return std::ranges::any_of(group.first, isDigit) && group.second <= mostInRack;
        };
        if (placed.size() * 5 >= names.size() * 4 && sizes.size() > 1 &&
            sizes.size() * leastInRack <= placed.size() && std::ranges::all_of(sizes, couldBeRack)) {
            return PatternOffer{std::move(pattern),
                                fmt::format("The names suggest {}: ", counted(sizes.size(), "rack")) +
                                    Phrase(snapshot.host(placed[0].node)) + " would be in rack " +
                                    placed[0].group + "."};
        }
    }
    return std::nullopt;
}

} // namespace faultline::topology
